#include "storage/incidents.h"

#include "storage/commits.h"
#include "storage/records/records_json.h"

namespace culprit {

Id create_incident(Db &db) { return db.insert("INSERT INTO incidents DEFAULT VALUES"); }

void set_incident_key(Db &db, Id id, std::string_view key) {
  db.run("UPDATE incidents SET key = ? WHERE id = ?", key, id);
}

void save_incident(Db &db, const Incident &incident, const std::vector<std::string> &areas) {
  const auto sha_of = [](const std::optional<Commit> &commit) { return commit ? commit->sha : ""; };
  std::vector<std::string> names;
  names.reserve(incident.builders.size());
  for (const BuilderShare &share : incident.builders)
    names.push_back(share.name);
  const auto busiest =
      std::ranges::max_element(incident.builders, {}, &BuilderShare::failing_builds);
  db.run("UPDATE incidents SET state = ?, cause = ?, findings = ?, first_seen = ?, last_seen = ?,"
         " audible = ?, revert = ?, reland = ?, fix = ?, broken_from = ?, broken_to = ?,"
         " muted_until = ?, patient = ?, busiest_builder = ?, builders = ?, shares = ?, verdict = "
         "?, failure = ? WHERE "
         "id = ?",
         incident.state, incident.verdict.cause, incident.findings, incident.first_seen,
         incident.last_seen, incident.audible, sha_of(incident.revert), sha_of(incident.reland),
         sha_of(incident.fix), incident.broken_from, incident.broken_to, incident.muted_until,
         incident.patient, busiest == incident.builders.end() ? "" : busiest->name, encode(names),
         encode(incident.builders), encode(incident.verdict), encode(incident.failure),
         incident.id);
  const std::vector<std::string> known =
      db.query("SELECT builder FROM incident_builders WHERE incident = ? ORDER BY 1", incident.id)
          .column<std::string>();
  for (const std::string &name : known)
    if (!contains(names, name))
      db.run("DELETE FROM incident_builders WHERE incident = ? AND builder = ?", incident.id, name);
  for (const std::string &name : names)
    if (!std::ranges::binary_search(known, name))
      db.run("INSERT INTO incident_builders VALUES (?, ?)", incident.id, name);
  db.run("DELETE FROM incident_areas WHERE incident = ?", incident.id);
  for (const std::string &area : areas)
    db.run("INSERT OR IGNORE INTO incident_areas VALUES (?, ?)", incident.id, area);
}

void save_survey(Db &db, const Incident &incident) {
  db.run("UPDATE incidents SET passing = ?, configuration = ? WHERE id = ?",
         encode(incident.passing), incident.configuration, incident.id);
}

void merge_incident(Db &db, Id id, Id into) {
  db.run("UPDATE incidents SET key = NULL, muted_until = NULL, merged_into = ?2 WHERE id = ?1 OR "
         "merged_into = ?1",
         id, into);
}

void quiet_incidents_until(Db &db, Time time) {
  db.run("UPDATE incidents INDEXED BY incidents_by_time SET state = 'quiet' WHERE state = 'open' "
         "AND last_seen <= ?",
         time);
}

std::optional<Id> find_incident(Db &db, std::string_view key) {
  return db.query("SELECT id FROM incidents WHERE key = ?", key).value<Id>();
}

std::optional<StoredIncident> load_stored_incident(Db &db, Id id) {
  return db
      .query(
          "SELECT key, merged_into, state, findings, first_seen, last_seen, audible, broken_from,"
          " broken_to, muted_until, configuration, busiest_builder, failure, verdict, passing, "
          "builders, shares,"
          " revert, reland, fix FROM incidents WHERE id = ? AND verdict <> ''",
          id)
      .first([&](Rows &row) {
        StoredIncident stored{{.id = id}};
        Incident &incident = stored.plain;
        row.into(incident.key, incident.merged_into, incident.state, incident.findings,
                 incident.first_seen, incident.last_seen, incident.audible, incident.broken_from,
                 incident.broken_to, incident.muted_until, incident.configuration,
                 stored.busiest_builder, stored.failure, stored.verdict, stored.passing,
                 stored.builders, stored.shares);
        for (std::optional<Commit> *commit : {&incident.revert, &incident.reland, &incident.fix})
          *commit = find_commit(db, row.take<std::string>());
        return stored;
      });
}

std::optional<Incident> load_incident(Db &db, Id id) {
  std::optional<StoredIncident> stored = load_stored_incident(db, id);
  if (!stored)
    return std::nullopt;
  Incident &incident = stored->plain;
  incident.passing = decode<std::vector<std::string>>(stored->passing);
  incident.builders = decode<std::vector<BuilderShare>>(stored->shares);
  incident.verdict = decode<Verdict>(stored->verdict);
  incident.failure = decode<Failure>(stored->failure);
  return std::move(incident);
}

std::vector<BuilderShare> count_builder_shares(Db &db, Id incident) {
  // With min() in the list, SQLite takes the bare columns from the row that has the minimum.
  return db
      .query("SELECT s.builder, s.count, b.number, b.url FROM"
             " (SELECT builder, count(DISTINCT build) AS count, build, min(finished_at) AS joined"
             "  FROM failures WHERE incident = ? AND finding IS NOT NULL GROUP BY builder) s"
             " CROSS JOIN builds b ON b.id = s.build ORDER BY s.joined, s.builder",
             incident)
      .all([](Rows &row) {
        BuilderShare share;
        row.into(share.name, share.failing_builds, share.first_number, share.url);
        return share;
      });
}

std::vector<Id> builds_of_incident(Db &db, Id incident, int limit) {
  return db
      .query("SELECT DISTINCT build FROM failures WHERE incident = ? AND finding IS NOT NULL"
             " ORDER BY finished_at DESC LIMIT ?",
             incident, limit)
      .column<Id>();
}

std::vector<Id> incidents_spanning(Db &db, Position position) {
  return db
      .query("SELECT DISTINCT incident FROM findings INDEXED BY findings_by_end WHERE next_pass >= "
             "?1 AND last_pass >= 0"
             " AND last_pass < ?1 AND first_fail >= ?1 ORDER BY incident DESC",
             position)
      .column<Id>();
}

std::vector<std::pair<Id, std::string>> reverted_incidents(Db &db, Time since) {
  return db
      .query("SELECT id, key FROM incidents WHERE state = 'reverted' AND last_seen >= ? AND reland "
             "= ''",
             since)
      .all([](Rows &row) {
        return std::pair<Id, std::string>{row.take<Id>(), row.take<std::string>()};
      });
}

std::vector<Id> incidents_muted_until(Db &db, Time time) {
  return db.query("SELECT id FROM incidents WHERE muted_until <= ?", time).column<Id>();
}

void add_event(Db &db, Id incident, const Event &event) {
  db.run("INSERT INTO incident_events VALUES (NULL, ?, ?, ?, ?)", incident, event.time, event.kind,
         event.text);
}

std::vector<Event> load_timeline(Db &db, Id incident, int limit) {
  std::vector<Event> events = db.query("SELECT time, kind, text FROM incident_events WHERE "
                                       "incident = ? ORDER BY id DESC LIMIT ?",
                                       incident, limit)
                                  .all([](Rows &row) {
                                    Event event;
                                    row.into(event.time, event.kind, event.text);
                                    return event;
                                  });
  std::ranges::reverse(events);
  std::ranges::stable_sort(events, {}, &Event::time);
  return events;
}

} // namespace culprit
