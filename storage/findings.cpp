#include "storage/findings.h"

#include "storage/records/records_json.h"

namespace culprit {
namespace {

std::string select_findings(const std::string &rest) {
  return "SELECT id, incident, track, key, state, cause, confidence, proven_commit, revert,"
         " last_pass, first_fail, next_pass, first_seen, last_seen, first_build, first_failure,"
         " audible FROM findings " +
         rest;
}

Finding read_finding(Rows &row) {
  Finding f;
  row.into(f.id, f.incident, f.track, f.key, f.state, f.cause, f.confidence, f.proven_commit,
           f.revert, f.last_pass, f.first_fail, f.next_pass, f.first_seen, f.last_seen,
           f.first_build, f.first_failure, f.audible);
  return f;
}

} // namespace

Id save_finding(Db &db, const Finding &f, const Verdict &verdict) {
  db.run("UPDATE failures SET finding = NULL WHERE finding = ? AND position IS NULL", f.id);
  return db
      .query("INSERT INTO findings VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11,"
             " ?12, ?13, ?14, ?15, ?16, ?17, ?18) ON CONFLICT DO UPDATE SET incident = ?2,"
             " key = ?4, state = ?5, cause = ?6, confidence = ?7, proven_commit = ?8, revert = ?9,"
             " last_pass = ?10, first_fail = ?11, next_pass = ?12, first_seen = ?13,"
             " last_seen = ?14, first_build = ?15, first_failure = ?16, audible = ?17,"
             " verdict = ?18 RETURNING id",
             f.id, f.incident, f.track, f.key, f.state, f.cause, f.confidence, f.proven_commit,
             f.revert, f.last_pass, f.first_fail, f.next_pass, f.first_seen, f.last_seen,
             f.first_build, f.first_failure, f.audible, encode(verdict))
      .value<Id>()
      .value();
}

void attach_failure(Db &db, Id failure, Id finding) {
  db.run("UPDATE failures SET finding = ? WHERE id = ?", finding, failure);
}

void delete_finding(Db &db, Id id) { db.run("DELETE FROM findings WHERE id = ?", id); }

Finding load_finding(Db &db, Id id) {
  return db.query(select_findings("WHERE id = ?"), id).first(read_finding).value();
}

Verdict load_verdict(Db &db, Id finding) {
  return decode<Verdict>(
      db.query("SELECT verdict FROM findings WHERE id = ?", finding).value<std::string>().value());
}

std::vector<Finding> findings_of_track(Db &db, std::string_view track, Position since) {
  return db.query(select_findings("WHERE track = ? AND first_fail >= ?"), track, since)
      .all(read_finding);
}

std::optional<Position> start_of_recent_findings(Db &db, std::string_view track, int count) {
  return db
      .query("SELECT min(first_fail) FROM (SELECT first_fail FROM findings WHERE track = ?"
             " ORDER BY first_fail DESC LIMIT ?)",
             track, count)
      .value<Position>();
}

std::vector<Finding> findings_of_build(Db &db, Id build) {
  return db
      .query(select_findings("WHERE id IN (SELECT finding FROM failures WHERE build = ?)"), build)
      .all(read_finding);
}

std::vector<Finding> findings_of_incident(Db &db, Id incident) {
  return db.query(select_findings("WHERE incident = ? ORDER BY id"), incident).all(read_finding);
}

std::vector<Finding> proven_findings(Db &db, Id build) {
  return db.query(select_findings("WHERE first_build = ? AND proven_commit <> ''"), build)
      .all(read_finding);
}

} // namespace culprit
