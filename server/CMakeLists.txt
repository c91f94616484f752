add_compile_definitions(CULPRIT_VERSION="${PROJECT_VERSION}")

culprit_library(triage triage culprit_records)
culprit_library(bisect bisect culprit_triage)
culprit_library(git git culprit_records PkgConfig::git2)
culprit_library(config config culprit_bisect PkgConfig::toml Boost::url)
culprit_library(pipeline pipeline culprit_bisect culprit_git culprit_storage spdlog::spdlog)
culprit_library(net net culprit_records CURL::libcurl)
culprit_library(buildbot buildbot culprit_pipeline culprit_config culprit_net)
culprit_library(github github culprit_pipeline culprit_config culprit_net OpenSSL::Crypto)
culprit_library(bisect_run bisect/run culprit_buildbot)
culprit_library(upkeep upkeep culprit_bisect_run)
culprit_library(http http culprit_upkeep culprit_github OpenSSL::Crypto PkgConfig::deflate
  PkgConfig::prometheus)
culprit_library(demo demo culprit_git culprit_storage)
culprit_library(cli cli culprit_http culprit_demo LibArchive::LibArchive)

culprit_embed(culprit_config defaults_toml ${CMAKE_CURRENT_SOURCE_DIR}/config/defaults.toml)
culprit_embed(culprit_config layout_toml ${CMAKE_CURRENT_SOURCE_DIR}/config/layout.toml)
include(${PROJECT_SOURCE_DIR}/cmake/Dashboard.cmake)

add_executable(culprit main.cpp)
target_link_libraries(culprit PRIVATE culprit_cli CLI11::CLI11)
