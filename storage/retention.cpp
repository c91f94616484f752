#include "storage/retention.h"

namespace culprit {

std::vector<KeptLog> kept_logs_after(Db &db, Id id, int limit) {
  return db
      .query(
          "SELECT k.id, k.step, s.build, k.stored_at, k.bytes FROM kept_logs k"
          " CROSS JOIN steps s ON s.id = k.step WHERE k.id > ? AND s.parsed ORDER BY k.id LIMIT ?",
          id, limit)
      .all([](Rows &row) {
        KeptLog log;
        row.into(log.id, log.step, log.build, log.stored_at, log.bytes);
        return log;
      });
}

std::int64_t stored_log_bytes(Db &db) {
  return db.query("SELECT bytes FROM log_totals").value<std::int64_t>().value_or(0);
}

bool is_of_interest(Db &db, Id build) {
  return db
      .query("SELECT 1 FROM builds WHERE id = ?1 AND placement = 'waiting' UNION ALL"
             " SELECT 1 FROM failures x CROSS JOIN findings f ON f.id = x.finding"
             " CROSS JOIN incidents i ON i.id = f.incident"
             " WHERE x.build = ?1 AND i.state = 'open' AND i.cause <> 'flaky'",
             build)
      .next();
}

bool has_triage_to_do(Db &db) {
  return db
      .query("SELECT 1 FROM build_queue WHERE error IS NULL UNION ALL"
             " SELECT 1 FROM track_queue WHERE error IS NULL AND NOT blocked")
      .next();
}

std::vector<std::string> tests_failing_around(Db &db, Position position) {
  return db
      .query("SELECT DISTINCT x.test FROM findings f CROSS JOIN failures x ON x.finding = f.id"
             " WHERE f.next_pass >= ?1 AND f.last_pass <= ?1 AND x.test <> '' ORDER BY 1",
             position)
      .column<std::string>();
}

void expire_log(Db &db, Id step, const LogRemains &remains) {
  save_remains(db, step, remains);
  db.run("UPDATE steps SET log_expired = 1 WHERE id = ?", step);
  db.run("UPDATE log_totals SET expired = expired + 1,"
         " bytes = bytes - (SELECT bytes FROM kept_logs WHERE step = ?)",
         step);
  db.run("DELETE FROM kept_logs WHERE step = ?", step);
  db.run("INSERT INTO expiring_logs VALUES (?)", step);
}

bool has_expired_frames(Db &db) { return db.query("SELECT 1 FROM expiring_logs").next(); }

void delete_expired_frames(Db &db, int limit) {
  db.run("DELETE FROM log_frames WHERE rowid IN (SELECT f.rowid FROM expiring_logs e"
         " CROSS JOIN log_frames f ON f.step = e.step LIMIT ?)",
         limit);
  db.run("DELETE FROM expiring_logs"
         " WHERE NOT EXISTS (SELECT 1 FROM log_frames f WHERE f.step = expiring_logs.step)");
}

} // namespace culprit
