culprit_library(records records culprit_parsers nlohmann_json::nlohmann_json)
