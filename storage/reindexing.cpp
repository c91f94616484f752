#include "storage/reindexing.h"

namespace culprit {
namespace {

TrackedFailure read_failure(Rows &row) {
  TrackedFailure failure;
  row.into(failure.id, failure.step, failure.track, failure.test, failure.log_line);
  return failure;
}

} // namespace

std::vector<Id> logged_builds_after(Db &db, Id id, int limit) {
  return db
      .query("SELECT DISTINCT build FROM steps WHERE build > ? AND log_bytes > 0"
             " AND NOT log_expired ORDER BY build LIMIT ?",
             id, limit)
      .column<Id>();
}

std::int64_t count_logged_builds_after(Db &db, Id id) {
  return db
      .query("SELECT count(DISTINCT build) FROM steps WHERE build > ? AND log_bytes > 0"
             " AND NOT log_expired",
             id)
      .value<std::int64_t>()
      .value_or(0);
}

bool has_expired_log(Db &db, Id finding) {
  return db
      .query("SELECT 1 FROM failures x CROSS JOIN steps s ON s.id = x.step"
             " WHERE x.finding = ? AND s.log_expired",
             finding)
      .next();
}

Id newest_incident_id(Db &db) {
  return db.query("SELECT max(id) FROM incidents").value<Id>().value_or(0);
}

bool has_blocked_tracks(Db &db) {
  return db.query("SELECT 1 FROM track_queue WHERE blocked AND error IS NULL").next();
}

std::vector<TrackedFailure> tracked_failures(Db &db, Id build) {
  return db
      .query("SELECT x.id, x.step, x.track, x.test, json_extract(t.json, '$.log_line')"
             " FROM failures x JOIN failure_texts t ON t.failure = x.id WHERE x.build = ?",
             build)
      .all(read_failure);
}

std::vector<TrackedFailure> crowd_members_in(Db &db, Id build) {
  return db
      .query("SELECT x.id, x.step, x.track, m.test, NULL FROM failures x"
             " CROSS JOIN crowd_members m ON m.crowd = x.track WHERE x.build = ? AND m.current",
             build)
      .all(read_failure);
}

void unparse_step(Db &db, Id build, Id step) {
  db.run("INSERT INTO former_failures SELECT NULL, x.build, x.step, x.track, x.test,"
         " json_extract(t.json, '$.log_line'), f.incident, NULL FROM failures x"
         " JOIN failure_texts t ON t.failure = x.id LEFT JOIN findings f ON f.id = x.finding"
         " WHERE x.build = ? AND x.step = ?",
         build, step);
  db.run("UPDATE steps SET parsed = 0 WHERE id = ?", step);
}

std::vector<TrackedFailure> former_failures(Db &db, Id build) {
  return db
      .query("SELECT id, step, track, test, log_line FROM former_failures"
             " WHERE build = ? AND successor IS NULL",
             build)
      .all(read_failure);
}

void follow_failure(Db &db, Id former, std::string_view track) {
  db.run("UPDATE former_failures SET successor = ? WHERE id = ?", track, former);
  const std::string renamed = " s.track = o.track AND s.build = o.build WHERE o.id = ?1"
                              " AND o.successor NOT IN ('', o.track)";
  db.run("INSERT OR IGNORE INTO decision_scopes SELECT o.successor, s.decision, s.build"
         " FROM former_failures o JOIN decision_scopes s ON" +
             renamed,
         former);
  db.run("INSERT OR IGNORE INTO bisection_scopes SELECT o.successor, s.bisection, s.build"
         " FROM former_failures o JOIN bisection_scopes s ON" +
             renamed,
         former);
  db.run("UPDATE bisections SET track = ?2 WHERE id IN (SELECT s.id"
         " FROM former_failures o JOIN bisections s ON" +
             renamed + ")",
         former, track);
}

std::vector<Succession> emptied_incidents(Db &db) {
  // SQLite takes the other columns from the row that has the maximum.
  return db
      .query("SELECT emptied, heir, max(share) FROM (SELECT o.incident AS emptied,"
             " f.incident AS heir, count(*) AS share FROM former_failures o"
             " CROSS JOIN incidents i ON i.id = o.incident"
             " CROSS JOIN failures x INDEXED BY failures_by_build"
             "  ON x.build = o.build AND x.track = o.successor"
             " CROSS JOIN findings f ON f.id = x.finding"
             " WHERE i.findings = 0 AND i.merged_into IS NULL GROUP BY 1, 2) GROUP BY 1 ORDER BY 1")
      .all([](Rows &row) { return Succession{row.take<Id>(), row.take<Id>()}; });
}

void delete_timeline(Db &db, Id incident) {
  db.run("DELETE FROM incident_events WHERE incident = ?", incident);
}

void delete_former_failures(Db &db) { db.run("DELETE FROM former_failures"); }

} // namespace culprit
