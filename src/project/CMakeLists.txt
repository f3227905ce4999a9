reckoner_module(project USES base duck source catalog semantic accelerate query)
