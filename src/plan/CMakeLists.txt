reckoner_module(plan USES base duck)
