// bisect_readers.h - The config's [bisect] table.
#pragma once
#include "server/bisect/settings.h"
#include "server/config/readers.h"

namespace culprit::config {

/// `path` is the config's, and must outlive the reader.
Reader bisect_table(BisectSettings &settings, const std::string &path);

} // namespace culprit::config
