#include "storage/decisions.h"

#include "storage/queues.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr std::string_view columns = "id, incident, action, sha, until, author, note, time";
/// Conditions on a decision. The parameter ?1 is an incident.
constexpr std::string_view made_about =
    "incident IN (SELECT id FROM incidents WHERE id = ?1 OR merged_into = ?1)";
constexpr std::string_view bearing_on =
    "id IN (SELECT decision FROM findings f JOIN decision_scopes s ON s.track = f.track"
    " WHERE f.incident = ?1 AND EXISTS (SELECT 1 FROM failures WHERE finding = f.id AND build = "
    "s.build))";

Decision read_decision(Rows &row) {
  Decision d;
  row.into(d.id, d.incident, d.action, d.commit, d.until, d.author, d.note, d.time);
  return d;
}

} // namespace

Id insert_decision(Db &db, const Decision &d, bool everywhere) {
  if (d.action == Action::Clear)
    db.run(fmt::format(
               "UPDATE decisions SET withdrawn = 1, applied = 0 WHERE NOT withdrawn AND ({} OR {})",
               made_about, bearing_on),
           d.incident);
  if (d.action == Action::Mute || d.action == Action::Unmute)
    end_mutes(db, d.incident);
  const bool stands = d.action != Action::Clear && d.action != Action::Unmute;
  const Id id =
      db.insert("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0)", d.incident,
                d.action, d.commit, d.until, d.author, d.note, d.time, !stands);
  if (stands && d.action != Action::Mute)
    db.run("INSERT OR IGNORE INTO decision_scopes SELECT track, ?, first_build FROM findings WHERE "
           "incident = ?",
           id, d.incident);
  if (everywhere)
    db.run("INSERT INTO decision_scopes VALUES ('', ?, 0)", id);
  return id;
}

std::vector<Decision> decisions_of_incident(Db &db, Id incident) {
  return db
      .query(fmt::format("SELECT {} FROM decisions WHERE NOT withdrawn AND ({} OR {}) ORDER BY id",
                         columns, made_about, bearing_on),
             incident)
      .all(read_decision);
}

std::vector<ScopedDecision> decisions_of_track(Db &db, std::string_view track) {
  static const std::string sql =
      fmt::format("SELECT {}, build FROM decision_scopes JOIN decisions ON id = decision WHERE "
                  "track IN (?, '') AND NOT withdrawn ORDER BY id",
                  columns);
  return db.query(sql, track).all([](Rows &row) {
    return ScopedDecision{read_decision(row), row.take<Id>()};
  });
}

std::optional<Time> end_of_mute(Db &db, Id incident) {
  return db
      .query(fmt::format("SELECT until FROM decisions WHERE action = 'mute' AND NOT withdrawn AND "
                         "{} ORDER BY id DESC",
                         made_about),
             incident)
      .value<Time>();
}

void end_mutes(Db &db, Id incident) {
  db.run(fmt::format("UPDATE decisions SET withdrawn = 1 WHERE action = 'mute' AND {}", made_about),
         incident);
}

bool has_unapplied_decisions(Db &db) {
  return db.query("SELECT 1 FROM decisions WHERE NOT applied").next();
}

std::vector<Id> apply_decisions(Db &db) {
  queue_tracks_of_decisions(db);
  const std::vector<Id> incidents =
      db.query("SELECT DISTINCT coalesce(i.merged_into, i.id) FROM decisions d JOIN incidents i ON "
               "i.id = d.incident WHERE NOT applied")
          .column<Id>();
  db.run("UPDATE decisions SET applied = 1 WHERE NOT applied");
  return incidents;
}

} // namespace culprit
