# Installs the program with its own copies of the toolchain's libraries, so that it needs only glibc.
set(private_libraries lib/reckoner)
install(TARGETS reckoner RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
set_target_properties(reckoner PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}")
# The older kind of search path, which also serves the libraries' own dependencies.
target_link_options(reckoner PRIVATE LINKER:--disable-new-dtags)

get_filename_component(toolchain_libraries ${DUCKDB_LIBRARY} DIRECTORY)
set_target_properties(reckoner PROPERTIES BUILD_RPATH ${toolchain_libraries})
install(RUNTIME_DEPENDENCY_SET libraries
  DESTINATION ${private_libraries}
  DIRECTORIES ${toolchain_libraries}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")
install(DIRECTORY ${toolchain_libraries}/mariadb/plugin DESTINATION ${private_libraries})
install(FILES ${CMAKE_SOURCE_DIR}/LICENSE DESTINATION share/doc/reckoner)
