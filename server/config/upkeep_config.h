// upkeep_config.h - How the daemon keeps its clone current, and its disk bounded.
#pragma once
#include <string>

namespace culprit {

struct CloneConfig {
  /// Anything that git can fetch from, without credentials. While it is empty, nothing is cloned.
  std::string url;
  std::string user, password; ///< From an http or https address. They are never shown or stored.
  std::string branch;
  std::string path; ///< Empty for a folder inside the data folder.
  double fetch_seconds = 0;
  double silence_seconds = 0; ///< How long git may report nothing before it is taken to hang.
};

struct RetentionConfig {
  double log_days = 0;      ///< Counted from when a log was stored.
  double log_gigabytes = 0; ///< Compressed.
};

} // namespace culprit
