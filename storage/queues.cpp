#include "storage/queues.h"

namespace culprit {
namespace {

/// How long news that can wait does so, by the lab's clock.
constexpr Time patience = 600;

/// SQL: whether news at `time` can still matter to the finding `f`. One whose builder has retired
/// never ends, and judging it means judging all that its track has shown since.
std::string is_alive(const std::string &time) {
  return "(f.cause = 'regression' OR f.last_seen > " + time + " - 30 * 86400)";
}

/// `select` yields a track, a position, and when it is due.
std::string queue_tracks_when_due(const std::string &select) {
  return "INSERT INTO track_queue (track, since, due) " + select +
         " ON CONFLICT DO UPDATE SET since = min(since, excluded.since),"
         " due = min(due, excluded.due), blocked = 0, error = iif(tries > 0, error, NULL)";
}

/// `select` yields a track and a position.
std::string queue_tracks(const std::string &select) {
  return queue_tracks_when_due("SELECT *, 0 FROM (" + select + ") WHERE true");
}

} // namespace

void queue_build(Db &db, Id build) {
  db.run("INSERT OR REPLACE INTO build_queue (build) VALUES (?)", build);
}

std::optional<Id> next_queued_build(Db &db) {
  return db.query("SELECT build FROM build_queue WHERE error IS NULL ORDER BY build LIMIT 1")
      .value<Id>();
}

std::int64_t unparsed_bytes(Db &db, Id build) {
  return db
      .query("SELECT sum(log_bytes) FROM steps WHERE build = ? AND NOT parsed"
             " AND result NOT IN ('success', 'warnings')",
             build)
      .value<std::int64_t>()
      .value_or(0);
}

std::optional<Id> first_small_build(Db &db, std::int64_t bytes) {
  for (const Id id : db.query("SELECT min(build) FROM (SELECT build FROM build_queue"
                              "  WHERE error IS NULL ORDER BY build LIMIT 1000)"
                              " CROSS JOIN builds ON id = build GROUP BY builder ORDER BY 1")
                         .column<Id>())
    if (unparsed_bytes(db, id) < bytes)
      return id;
  return std::nullopt;
}

std::optional<Id> last_queued_build(Db &db) {
  return db.query("SELECT max(build) FROM build_queue").value<Id>();
}

void finish_build(Db &db, Id build) {
  db.run("DELETE FROM build_queue WHERE build = ?1"
         " AND NOT EXISTS (SELECT 1 FROM steps WHERE build = ?1 AND NOT parsed)",
         build);
}

bool is_fully_read(Db &db, Id build) {
  return !db.query("SELECT 1 FROM build_queue WHERE build = ?1 AND error IS NULL UNION ALL"
                   " SELECT 1 FROM log_requests WHERE build = ?1 AND next_try IS NOT NULL",
                   build)
              .next();
}

void set_build_aside(Db &db, Id build, std::string_view error) {
  db.run("UPDATE build_queue SET error = ? WHERE build = ?", error, build);
}

void queue_tracks_of_build(Db &db, Id build) {
  // A failure can wait if it falls within a finding of a patient incident.
  static const std::string own = queue_tracks_when_due(
      "SELECT x.track, x.position, coalesce((SELECT (b.finished_at + ?2) * i.patient"
      "  FROM findings f INDEXED BY findings_by_track CROSS JOIN incidents i ON i.id = f.incident"
      "  WHERE f.track = x.track AND f.first_fail <= x.position AND f.next_pass > x.position"
      "  AND f.state = 'open' ORDER BY f.first_fail DESC LIMIT 1), 0)"
      " FROM builds b CROSS JOIN failures x ON x.build = b.id"
      " WHERE b.id = ?1 AND x.position IS NOT NULL");
  static const std::string overlapped = queue_tracks_when_due(
      "SELECT f.track, f.first_fail, (b.finished_at + ?2) * i.patient FROM builds b"
      " CROSS JOIN findings f INDEXED BY findings_by_end"
      " CROSS JOIN incident_builders s ON s.incident = f.incident AND s.builder = b.builder"
      " CROSS JOIN incidents i ON i.id = f.incident"
      " WHERE b.id = ?1 AND f.next_pass >= b.position AND f.last_pass <= b.position AND " +
      is_alive("b.finished_at"));
  db.run(own, build, patience);
  db.run(overlapped, build, patience);
}

void queue_tracks_reaching(Db &db, Position position, Time now) {
  db.run(queue_tracks("SELECT track, first_fail FROM findings f WHERE next_pass >= ? AND " +
                      is_alive("?")),
         position, now);
}

void queue_tracks_of_decisions(Db &db) {
  db.run(queue_tracks(
      "SELECT s.track, b.position FROM decisions d JOIN decision_scopes s ON s.decision = d.id "
      "JOIN builds b ON b.id = s.build WHERE NOT d.applied AND b.position IS NOT NULL"));
  db.run(queue_tracks(
      "SELECT f.track, f.first_fail FROM decisions d JOIN commits c ON c.sha = d.sha CROSS JOIN "
      "findings f INDEXED BY findings_by_end WHERE NOT d.applied AND f.next_pass >= c.position AND "
      "f.last_pass < c.position AND f.first_fail >= c.position"));
}

void queue_tracks_of_bisection(Db &db, Id bisection) {
  db.run(queue_tracks("SELECT s.track, b.position FROM bisection_scopes s JOIN builds b"
                      " ON b.id = s.build WHERE s.bisection = ? AND b.position IS NOT NULL"),
         bisection);
}

bool is_track_queued(Db &db, std::string_view track) {
  return db.query("SELECT 1 FROM track_queue WHERE track = ? AND error IS NULL", track).next();
}

std::vector<QueuedTrack> ready_tracks(Db &db, Time now) {
  return db
      .query(
          "SELECT track, since FROM track_queue WHERE due <= ? AND NOT blocked AND error IS NULL",
          now)
      .all([](Rows &row) { return QueuedTrack{row.take<std::string>(), row.take<Position>()}; });
}

void block_track(Db &db, std::string_view track) {
  db.run("UPDATE track_queue SET blocked = 1 WHERE track = ?", track);
}

void unblock_tracks(Db &db) { db.run("UPDATE track_queue SET blocked = 0 WHERE blocked"); }

void set_track_aside(Db &db, std::string_view track, std::string_view error) {
  db.run("UPDATE track_queue SET error = ? WHERE track = ?", error, track);
}

void finish_track(Db &db, std::string_view track) {
  db.run("DELETE FROM track_queue WHERE track = ?", track);
}

void queue_survey(Db &db, Id incident, std::optional<Time> patient_since) {
  db.run("INSERT INTO survey_queue VALUES (?, ?)"
         " ON CONFLICT DO UPDATE SET due = min(due, excluded.due)",
         incident, patient_since ? *patient_since + patience : 0);
}

void queue_surveys_of_build(Db &db, Id build) {
  db.run("INSERT OR IGNORE INTO survey_queue SELECT i.id, b.finished_at + ? FROM builds b"
         " CROSS JOIN incidents i INDEXED BY incidents_by_end"
         " WHERE b.id = ? AND i.broken_to >= b.position AND i.id NOT IN (SELECT incident FROM "
         "survey_queue)"
         " AND i.broken_from <= b.position AND i.merged_into IS NULL"
         " AND b.builder NOT IN (SELECT value FROM json_each(i.passing))",
         patience, build);
}

std::vector<Id> ready_surveys(Db &db, Time now) {
  return db.query("SELECT incident FROM survey_queue WHERE due <= ?", now).column<Id>();
}

void finish_survey(Db &db, Id incident) {
  db.run("DELETE FROM survey_queue WHERE incident = ?", incident);
}

void queue_comment(Db &db, std::string_view key) {
  db.run("INSERT OR IGNORE INTO comment_queue VALUES (?)", key);
}

std::vector<std::string> ready_comments(Db &db) {
  return db
      .query("SELECT key FROM comment_queue q WHERE NOT EXISTS (SELECT 1 FROM incidents i"
             " JOIN findings f ON f.incident = i.id JOIN track_queue t ON t.track = f.track"
             " WHERE i.key = q.key AND t.error IS NULL) AND NOT EXISTS (SELECT 1 FROM incidents i "
             "JOIN survey_queue s ON s.incident = i.id WHERE i.key = q.key)")
      .column<std::string>();
}

void finish_comment(Db &db, std::string_view key) {
  db.run("DELETE FROM comment_queue WHERE key = ?", key);
}

void request_log(Db &db, Id build, std::string_view step) {
  db.run("INSERT OR IGNORE INTO log_requests (build, step) VALUES (?, ?)", build, step);
}

std::vector<LogRequest> due_log_requests(Db &db, Time now) {
  return db
      .query("SELECT build, step, attempts FROM log_requests WHERE next_try <= ?"
             " ORDER BY next_try",
             now)
      .all([](Rows &row) {
        return LogRequest{row.take<Id>(), row.take<std::string>(), row.take<int>()};
      });
}

bool awaits_failed_build(Db &db) {
  return db
      .query("SELECT 1 FROM log_requests WHERE next_try >= 0 AND step = '' AND attempts < ?",
             awaited_attempts)
      .next();
}

void reschedule_log_request(Db &db, const LogRequest &request, std::optional<Time> next_try) {
  db.run("UPDATE log_requests SET attempts = attempts + 1, next_try = ?"
         " WHERE build = ? AND step = ?",
         next_try, request.build, request.step);
}

void retry_everything(Db &db) {
  db.run("UPDATE build_queue SET error = NULL");
  db.run("UPDATE track_queue SET error = NULL, blocked = 0");
}

Backlog load_backlog(Db &db) {
  Backlog backlog;
  Rows counts = db.query("SELECT (SELECT count(*) FROM build_queue WHERE error IS NULL)"
                         " + (SELECT count(*) FROM track_queue WHERE error IS NULL)"
                         " + (SELECT count(*) FROM decisions WHERE NOT applied)"
                         " + (SELECT count(*) FROM survey_queue)"
                         " + (SELECT count(*) FROM comment_queue),"
                         " (SELECT count(*) FROM builds WHERE placement = 'waiting')");
  counts.next();
  counts.into(backlog.pending, backlog.waiting);
  backlog.pending += awaits_failed_build(db) ? 1 : 0;
  backlog.set_aside = db.query("SELECT error FROM build_queue WHERE error IS NOT NULL UNION ALL"
                               " SELECT error FROM track_queue WHERE error IS NOT NULL LIMIT 20")
                          .column<std::string>();
  return backlog;
}

} // namespace culprit
