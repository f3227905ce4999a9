reckoner_module(worker USES base)
