reckoner_module(base LIBRARIES PkgConfig::libsodium PkgConfig::libutf8proc PkgConfig::libxxhash)
