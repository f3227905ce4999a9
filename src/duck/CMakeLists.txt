reckoner_module(duck USES base LIBRARIES ${DUCKDB_LIBRARY})
