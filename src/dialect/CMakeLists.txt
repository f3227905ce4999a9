reckoner_module(dialect USES base duck plan)
