reckoner_module(catalog USES base LIBRARIES yaml-cpp::yaml-cpp)
