# Installs the program with its own copies of the toolchain's libraries, so that it needs only glibc.
set(private_libraries lib/reckoner)
get_filename_component(toolchain_libraries ${DUCKDB_LIBRARY} DIRECTORY)

# CMake would otherwise pad the search path with an empty entry, which means the current folder.
set_target_properties(reckoner PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                          INSTALL_RPATH "${toolchain_libraries};${toolchain_libraries}/mariadb")
# The older kind of search path, which also serves the libraries' own dependencies.
target_link_options(reckoner PRIVATE LINKER:--disable-new-dtags)

install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
install(TARGETS reckoner RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries
  DESTINATION ${private_libraries}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")
install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/reckoner\"
                   NEW_RPATH \"\$ORIGIN/../${private_libraries}\")")
install(DIRECTORY ${toolchain_libraries}/mariadb/plugin DESTINATION ${private_libraries})
# The C++ library looks for time zones here, beside its own folder.
install(FILES ${toolchain_libraries}/../share/zoneinfo/tzdata.zi DESTINATION lib/share/zoneinfo)
install(FILES ${CMAKE_SOURCE_DIR}/LICENSE DESTINATION share/doc/reckoner)

add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${CMAKE_BINARY_DIR} --prefix ${CMAKE_BINARY_DIR}/installed)
set_tests_properties(install PROPERTIES FAIL_REGULAR_EXPRESSION "Warning")
