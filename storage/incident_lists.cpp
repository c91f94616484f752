#include "storage/incident_lists.h"

#include "storage/incidents.h"
#include "storage/like.h"

namespace culprit {
namespace {

/// A flake has a finding for each recurrence, so only its newest are read.
std::string mentions_text() {
  return " AND id IN (SELECT id FROM incidents WHERE state = 'open' UNION"
         "  SELECT id FROM incidents WHERE id > (SELECT max(id) FROM incidents) - 1000) AND (" +
         failure_mentions("failure", "?7", "?8") +
         " OR findings > 1 AND (EXISTS (SELECT 1 FROM failure_texts t WHERE t.failure IN"
         "  (SELECT first_failure FROM findings WHERE incident = i.id ORDER BY id DESC LIMIT 10)"
         "  AND " +
         failure_mentions("t.json", "?7", "?8") +
         ") OR cause NOT IN ('flaky', 'infra') AND EXISTS (SELECT 1 FROM findings f"
         "  CROSS JOIN failures x ON x.id = f.first_failure WHERE f.incident = i.id"
         "  AND (x.test LIKE ?8 ESCAPE '\\' OR x.followers > 0 AND EXISTS (SELECT 1"
         "   FROM crowd_members m WHERE crowd = x.track AND m.test LIKE ?8 ESCAPE '\\')))))";
}

} // namespace

std::vector<Id> list_incident_ids(Db &db, const IncidentFilter &filter) {
  // Only what is asked for is in the statement, or SQLite could not choose an index for it.
  std::string sql = "SELECT id FROM incidents i WHERE id < ?1 AND +merged_into IS NULL";
  if (filter.state)
    sql += " AND state = ?2";
  if (filter.cause)
    sql += " AND cause = ?3";
  if (filter.builder)
    sql += " AND id IN (SELECT incident FROM incident_builders WHERE builder = ?4)";
  if (filter.area)
    sql += " AND id IN (SELECT incident FROM incident_areas WHERE area = ?5)";
  if (filter.since)
    sql +=
        " AND id IN (SELECT id FROM incidents INDEXED BY incidents_by_time WHERE last_seen >= ?6)";
  if (filter.muted)
    sql += *filter.muted ? " AND id IN (SELECT id FROM incidents WHERE muted_until IS NOT NULL)"
                         : " AND muted_until IS NULL";
  if (filter.text)
    sql += mentions_text();
  return db
      .query(sql + " ORDER BY id DESC LIMIT ?9", filter.below_id, filter.state, filter.cause,
             filter.builder, filter.area, filter.since, containing(filter.text, true),
             containing(filter.text), filter.limit)
      .column<Id>();
}

std::vector<Incident> list_incidents(Db &db, const IncidentFilter &filter) {
  std::vector<Incident> incidents;
  for (const Id id : list_incident_ids(db, filter))
    incidents.push_back(load_incident(db, id).value());
  return incidents;
}

} // namespace culprit
