# The libFuzzer targets. They need Clang and instrument everything, so they are a build of their
# own; docs/parsing.md has the commands.
cmake_minimum_required(VERSION 3.25)
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)

# As part of the main build they are only compiled, which keeps them working and linted.
if(TARGET culprit_parsers)
  add_library(fuzz_objects OBJECT ${fuzzers})
  target_link_libraries(fuzz_objects PRIVATE culprit_parsers)
  add_dependencies(tests fuzz_objects)
  return()
endif()

project(culprit_fuzz LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "libFuzzer needs Clang: configure with -DCMAKE_CXX_COMPILER=clang++")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CULPRIT_TESTS OFF CACHE BOOL "")
set(CULPRIT_SANITIZE address,undefined,fuzzer-no-link CACHE STRING "")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_subdirectory(../.. culprit EXCLUDE_FROM_ALL)

foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE culprit_parsers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
