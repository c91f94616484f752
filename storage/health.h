// health.h - Queries that count how builders, flakes and blames have fared.
#pragma once
#include "storage/records/health.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

/// Over the builds that finished at `since` or later.
BuilderHealth load_health(Db &db, std::string_view builder, Time since);

struct RecentFlakes {
  int builds = 0;
  std::vector<std::pair<std::string, std::string>> tracks; ///< Each with its symptom.
};
/// The flakes that began in the builder's newest `builds` builds up to `position`.
RecentFlakes load_recent_flakes(Db &db, std::string_view builder, Position position, int builds);

/// Brings the record up to date for one commit, if it has a comment.
void note_blame_fate(Db &db, std::string_view commit);
BlameRecord load_blame_record(Db &db);

} // namespace culprit
