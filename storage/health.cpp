#include "storage/health.h"

#include "storage/samples.h"

namespace culprit {

BuilderHealth load_health(Db &db, std::string_view builder, Time since) {
  BuilderHealth health;
  std::vector<Time> lags;
  for (const BuildSample &sample :
       load_samples(db, builder, {since, no_end - std::abs(since), 1})) {
    ++health.builds;
    health.failed_builds += sample.failed ? 1 : 0;
    health.flaky_builds += sample.flaky ? 1 : 0;
    health.machine_faults += sample.machine_fault ? 1 : 0;
    if (sample.lag)
      lags.push_back(*sample.lag);
  }
  std::ranges::sort(lags);
  // A worker has been cleaned once one of its own builds is free of the failure.
  health.stale_workers =
      db.query(
            "SELECT DISTINCT f.stale_worker FROM incidents i"
            " CROSS JOIN failures x ON x.incident = i.id CROSS JOIN findings f ON f.id = x.finding"
            " WHERE i.cause IN ('flaky', 'infra') AND x.builder = ? AND x.finished_at >= ? AND "
            "x.finding IS NOT NULL"
            " AND f.stale_worker <> '' AND NOT EXISTS (SELECT 1 FROM builds later"
            "  WHERE later.builder = x.builder AND later.finished_at > x.finished_at"
            "  AND later.worker = (SELECT worker FROM builds WHERE id = x.build)"
            "  AND later.placement <> 'probe' AND later.result IN ('success', 'warnings')) ORDER "
            "BY 1",
            builder, since)
          .column<std::string>();
  health.commits_behind =
      db.query("SELECT (SELECT max(position) FROM commits) - (SELECT position FROM builds WHERE "
               "builder = ? AND sha <> '' ORDER BY position DESC LIMIT 1)",
               builder)
          .value<std::int64_t>();
  if (!lags.empty())
    health.lag_seconds = lags[lags.size() / 2];
  return health;
}

RecentFlakes load_recent_flakes(Db &db, std::string_view builder, Position position, int builds) {
  const std::string recent =
      "(SELECT id FROM builds WHERE builder = ? AND position <= ? ORDER BY position DESC LIMIT ?)";
  return {db.query("SELECT count(*) FROM " + recent, builder, position, builds)
              .value<int>()
              .value_or(0),
          db.query("SELECT DISTINCT track, symptom FROM findings WHERE cause = 'flaky' AND "
                   "first_build IN " +
                       recent,
                   builder, position, builds)
              .all([](Rows &row) {
                return std::pair<std::string, std::string>{row.take<std::string>(),
                                                           row.take<std::string>()};
              })};
}

void note_blame_fate(Db &db, std::string_view commit) {
  db.run("INSERT OR REPLACE INTO blame_fates SELECT c.sha, CASE"
         " WHEN c.state = 'retracted' THEN 'retracted' WHEN i.state = 'reverted' THEN 'revert'"
         " WHEN c.state = 'resolved' AND EXISTS"
         "  (SELECT 1 FROM findings WHERE key = i.key AND fix_related) THEN 'fix'"
         " WHEN c.sha IN (SELECT sha FROM decisions WHERE action = 'confirm' AND NOT withdrawn)"
         "  THEN 'person' ELSE '' END"
         " FROM comments c JOIN incidents i ON i.id = c.incident WHERE c.sha = ?",
         commit);
}

BlameRecord load_blame_record(Db &db) {
  const auto count = [&](std::string_view fate) {
    return db.query("SELECT count(*) FROM blame_fates WHERE fate = ?", fate)
        .value<std::int64_t>()
        .value_or(0);
  };
  BlameRecord record;
  record.reverted = count("revert");
  record.fixed = count("fix");
  record.confirmed_by_people = count("person");
  record.retracted = count("retracted");
  record.blames = db.query("SELECT count(*) FROM blame_fates").value<std::int64_t>().value_or(0);
  return record;
}

} // namespace culprit
