#include "storage/findings.h"

#include "storage/records/records_json.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr std::string_view columns =
    "incident, track, key, state, cause, confidence, proven_commit, revert, fix, fix_related,"
    " symptom, stale_worker, last_pass, first_fail, last_fail, next_pass, first_seen, last_seen,"
    " first_build, first_failure, audible, intermittent, followers";

/// Calls `use` with the fields of `f`, in the order of `columns`.
template <class F, class Use> auto with_fields(F &f, Use use) {
  return use(f.incident, f.track, f.key, f.state, f.cause, f.confidence, f.proven_commit, f.revert,
             f.fix, f.fix_related, f.symptom, f.stale_worker, f.last_pass, f.first_fail,
             f.last_fail, f.next_pass, f.first_seen, f.last_seen, f.first_build, f.first_failure,
             f.audible, f.intermittent, f.followers);
}

std::string select_findings(std::string_view rest) {
  return fmt::format("SELECT id, {} FROM findings {}", columns, rest);
}

Finding read_finding(Rows &row) {
  Finding finding{.id = row.take<Id>()};
  with_fields(finding, [&](auto &...fields) { row.into(fields...); });
  return finding;
}

} // namespace

Id save_finding(Db &db, const Finding &finding, const Verdict &verdict) {
  static const std::string values =
      "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?";
  static const std::string insert =
      fmt::format("INSERT INTO findings ({}) VALUES ({})", columns, values);
  static const std::string update =
      fmt::format("UPDATE findings SET ({}) = ({}) WHERE id = ?", columns, values);
  const Id id = with_fields(finding, [&](const auto &...fields) {
    if (finding.id == 0)
      return db.insert(insert, fields...);
    db.run("UPDATE failures SET finding = NULL WHERE finding = ? AND position IS NULL", finding.id);
    if (db.query("SELECT incident FROM findings WHERE id = ?", finding.id).value<Id>() !=
        finding.incident)
      db.run("UPDATE failures SET incident = ? WHERE finding = ?", finding.incident, finding.id);
    db.run(update, fields..., finding.id);
    return finding.id;
  });
  db.run("INSERT OR REPLACE INTO finding_verdicts VALUES (?, ?)", id, encode(verdict));
  return id;
}

void attach_failure(Db &db, Id failure, Id finding) {
  db.run("UPDATE failures SET finding = ?1, incident = (SELECT incident FROM findings WHERE id = "
         "?1) WHERE id = ?2",
         finding, failure);
}

void delete_finding(Db &db, Id id) { db.run("DELETE FROM findings WHERE id = ?", id); }

Finding load_finding(Db &db, Id id) {
  return db.query(select_findings("WHERE id = ?"), id).first(read_finding).value();
}

std::string load_verdict_json(Db &db, Id finding) {
  return db.query("SELECT json FROM finding_verdicts WHERE finding = ?", finding)
      .value<std::string>()
      .value();
}

Verdict load_verdict(Db &db, Id finding) { return decode<Verdict>(load_verdict_json(db, finding)); }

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

bool flaked_before(Db &db, std::string_view track, Position position) {
  return db
      .query("SELECT 1 FROM findings INDEXED BY findings_by_track WHERE track = ? AND first_fail < "
             "? AND cause = 'flaky'",
             track, position)
      .next();
}

bool is_watched(Db &db, std::string_view track) {
  return db
      .query("SELECT 1 FROM findings INDEXED BY findings_by_track"
             " WHERE track = ? AND (next_pass = ? OR cause = 'flaky')",
             track, no_end)
      .next();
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
