cmake_minimum_required(VERSION 3.25)
project(culprit VERSION 0.1.0 LANGUAGES CXX)

option(CULPRIT_TESTS "Build the tests too, which needs GoogleTest and RapidCheck" OFF)
option(CULPRIT_WERROR "Treat compiler warnings as errors" OFF)
set(CULPRIT_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(parsers)
add_subdirectory(storage)
add_subdirectory(server)
include(cmake/Package.cmake)

if(CULPRIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
