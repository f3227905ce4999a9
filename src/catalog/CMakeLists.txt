reckoner_module(catalog USES base source LIBRARIES yaml-cpp::yaml-cpp)
