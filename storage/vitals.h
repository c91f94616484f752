// vitals.h - The counts that monitoring reads. None of them scans the builds.
#pragma once
#include "storage/sqlite.h"

#include <map>

namespace culprit {

struct Vitals {
  std::int64_t builds = 0, failed_builds = 0;
  std::int64_t set_aside = 0, log_requests = 0, running_bisections = 0;
  std::int64_t log_bytes = 0, expired_logs = 0;
  std::int64_t database_bytes = 0, free_bytes = 0;
  /// When the build that triage takes next had finished, if that build is new.
  std::optional<Time> oldest_unread;
  std::map<std::string, std::int64_t> open_incidents; ///< By cause.
  std::map<std::string, std::int64_t> comments;       ///< By state.
};

Vitals load_vitals(Db &db);

/// The id of the last build to arrive of those that wait for their revision.
std::optional<Id> newest_waiting_build(Db &db);

} // namespace culprit
