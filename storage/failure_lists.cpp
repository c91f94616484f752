#include "storage/failure_lists.h"

#include "storage/like.h"
#include "storage/records/records_json.h"

namespace culprit {
namespace {

/// `from` names a failure `x` and its finding `f`. ?1 is `owner`, which `owned_by` equals.
std::vector<ListedFailure> list(Db &db, const std::string &cursor, const std::string &from,
                                const std::string &owned_by, Id owner,
                                const FailureFilter &filter) {
  return db
      .query("SELECT " + cursor +
                 ", x.id, x.build, s.name, x.finding, b.builder, b.number, f.incident, t.json"
                 " FROM " +
                 from +
                 " CROSS JOIN failure_texts t ON t.failure = x.id"
                 " CROSS JOIN steps s ON s.id = x.step CROSS JOIN builds b ON b.id = x.build"
                 " WHERE " +
                 owned_by + " = ?1 AND " + cursor +
                 " > ?2 AND (?3 IS NULL OR s.name = ?3) AND (?4 IS NULL OR f.incident = ?4)"
                 " AND (?5 IS NULL OR " +
                 failure_mentions("t.json", "?5", "?6") + ") ORDER BY 1 LIMIT ?7",
             owner, filter.after, filter.step, filter.incident, containing(filter.text, true),
             containing(filter.text), filter.limit)
      .all([](Rows &row) {
        ListedFailure listed;
        StoredFailure &stored = listed.stored;
        row.into(listed.cursor, stored.id, stored.build, stored.step, stored.finding,
                 listed.builder, listed.number, listed.incident);
        stored.failure = decode<Failure>(row.take<std::string>());
        return listed;
      });
}

} // namespace

std::vector<ListedFailure> list_build_failures(Db &db, Id build, const FailureFilter &filter) {
  return list(db, "x.id", "failures x LEFT JOIN findings f ON f.id = x.finding", "x.build", build,
              filter);
}

std::vector<ListedFailure> list_incident_failures(Db &db, const FailureFilter &filter) {
  return list(db, "f.id", "findings f CROSS JOIN failures x ON x.id = f.first_failure",
              "f.incident", filter.incident.value(), filter);
}

std::int64_t count_build_failures(Db &db, Id build) {
  return db.query("SELECT count(*) FROM failures WHERE build = ?", build)
      .value<std::int64_t>()
      .value_or(0);
}

std::vector<Id> incidents_of_build(Db &db, Id build, int limit) {
  return db
      .query("SELECT DISTINCT f.incident FROM failures x CROSS JOIN findings f ON f.id = x.finding"
             " WHERE x.build = ? ORDER BY 1 LIMIT ?",
             build, limit)
      .column<Id>();
}

} // namespace culprit
