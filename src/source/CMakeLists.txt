reckoner_module(source
  USES base duck format
  LIBRARIES Parquet::parquet_shared PkgConfig::expat PkgConfig::libzip PkgConfig::zlib
            ${ICONV_LIBRARY} PkgConfig::libcurl PkgConfig::krb5 PkgConfig::krb5-gssapi)

target_link_libraries(reckoner_source PRIVATE reckoner_format PkgConfig::libmariadb PkgConfig::libpq
                                              ${CMAKE_DL_LIBS})

if(TARGET test_source)
  target_link_libraries(test_source PRIVATE Parquet::parquet_shared PkgConfig::libzip PkgConfig::zlib)
endif()
