culprit_library(records records culprit_parsers nlohmann_json::nlohmann_json)
culprit_library(storage . culprit_records SQLite::SQLite3 PkgConfig::zstd Threads::Threads)
