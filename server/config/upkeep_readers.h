// upkeep_readers.h - Reads the tables [clone] and [retention].
#pragma once
#include "server/config/readers.h"
#include "server/config/upkeep_config.h"

namespace culprit::config {

Reader clone_table(CloneConfig &clone, const std::string &path);
Reader retention_table(RetentionConfig &retention);

} // namespace culprit::config
