reckoner_module(format USES base LIBRARIES Arrow::arrow_shared Parquet::parquet_shared PkgConfig::zlib)
set_source_files_properties(arrow_writers.cpp arrow_arrays.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(test_format PRIVATE PkgConfig::libzip)
