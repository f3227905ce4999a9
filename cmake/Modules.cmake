# One precompiled header serves every target, so all of them compile with the same flags.
add_library(reckoner_common INTERFACE)
target_include_directories(reckoner_common INTERFACE ${CMAKE_SOURCE_DIR}/src)
target_include_directories(reckoner_common SYSTEM INTERFACE ${DEPENDENCY_HEADERS})
target_compile_definitions(reckoner_common INTERFACE RECKONER_VERSION="${PROJECT_VERSION}")
target_link_libraries(reckoner_common INTERFACE nlohmann_json::nlohmann_json Threads::Threads)

file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(reckoner_precompiled OBJECT ${CMAKE_BINARY_DIR}/precompiled.cpp)
target_link_libraries(reckoner_precompiled PRIVATE reckoner_common)
target_precompile_headers(reckoner_precompiled PRIVATE ${CMAKE_SOURCE_DIR}/cmake/precompiled.h)

function(reckoner_target target)
  target_link_libraries(${target} PUBLIC reckoner_common)
  target_precompile_headers(${target} REUSE_FROM reckoner_precompiled)
endfunction()

# reckoner_module(NAME [USES module...] [LIBRARIES library...])
# Makes a library of the .cpp files below the current folder, and a test program of tests/unit/NAME.
function(reckoner_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;LIBRARIES")
  list(TRANSFORM module_USES PREPEND reckoner_)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(reckoner_${name} STATIC ${sources})
  target_link_libraries(reckoner_${name} PUBLIC ${module_USES} PRIVATE ${module_LIBRARIES})
  reckoner_target(reckoner_${name})

  file(GLOB tests CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/tests/unit/${name}/*.cpp)
  if(tests)
    add_executable(test_${name} EXCLUDE_FROM_ALL ${tests})
    target_include_directories(test_${name} PRIVATE ${CMAKE_SOURCE_DIR}/tests/unit)
    target_link_libraries(test_${name} PRIVATE reckoner_${name} GTest::gtest_main GTest::gmock)
    reckoner_target(test_${name})
    add_dependencies(unit_tests test_${name})
    add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  endif()
endfunction()

# reckoner_embed(MODULE FILE SYMBOL)
# Compiles a text file into a module as `extern const std::string_view reckoner::embedded::SYMBOL`.
function(reckoner_embed name file symbol)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} content)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
namespace reckoner::embedded {
extern const std::string_view @symbol@ = R"embedded(@content@)embedded";
}
]])
  target_sources(reckoner_${name} PRIVATE ${source})
endfunction()

enable_testing()
add_custom_target(unit_tests)
