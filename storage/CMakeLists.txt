culprit_library(records records culprit_parsers nlohmann_json::nlohmann_json)
culprit_library(storage . culprit_records SQLite::SQLite3 PkgConfig::zstd Threads::Threads)
culprit_embed(culprit_storage triage_sql ${CMAKE_CURRENT_SOURCE_DIR}/triage.sql)
culprit_embed(culprit_storage publishing_sql ${CMAKE_CURRENT_SOURCE_DIR}/publishing.sql)
