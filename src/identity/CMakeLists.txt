reckoner_module(identity USES base LIBRARIES PkgConfig::libsodium)
