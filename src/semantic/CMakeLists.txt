reckoner_module(semantic USES base duck plan dialect catalog identity)
