# Compiler settings shared by every target, and culprit_library(), which turns a folder into one.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(culprit_settings INTERFACE)
target_include_directories(culprit_settings INTERFACE ${PROJECT_SOURCE_DIR})
# Values are built with designated initializers, which leave the other fields at their defaults.
# GCC 12 reports overlaps that cannot happen in std::string's operators (GCC bug 105329).
target_compile_options(culprit_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -Wno-restrict
  $<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-warning-option>
  $<$<BOOL:${CULPRIT_WERROR}>:-Werror>)
target_link_options(culprit_settings INTERFACE LINKER:-z,relro,-z,now,--as-needed)
if(CULPRIT_SANITIZE)
  target_compile_options(culprit_settings INTERFACE
    -fsanitize=${CULPRIT_SANITIZE} -fno-sanitize-recover=all -g1)
  target_link_options(culprit_settings INTERFACE -fsanitize=${CULPRIT_SANITIZE})
endif()

# ccache and mold only make rebuilds faster, so they are used when present.
find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  target_link_options(culprit_settings INTERFACE -fuse-ld=mold)
endif()

# culprit_library(NAME FOLDER LIBRARY...): the .cpp files in FOLDER, as the target culprit_NAME.
function(culprit_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(culprit_${name} STATIC ${sources})
  target_link_libraries(culprit_${name} PUBLIC culprit_settings ${ARGN})
endfunction()

# culprit_embed(TARGET NAME FILE): gives TARGET a function culprit::NAME() that returns FILE's bytes.
function(culprit_embed target name file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  add_custom_command(OUTPUT ${source} DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${source} -DNAME=${name}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()
