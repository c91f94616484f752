#include "storage/failure_lists.h"

#include "storage/crowds.h"
#include "storage/like.h"

namespace culprit {
namespace {

/// A cursor is a row's id, and below that how many of its followers have been listed.
constexpr Id places = 1 << 20;

/// `from` names a failure `x` and its finding `f`, and `id` is one of theirs. ?1 is `owner`, which
/// `owned_by` equals.
void list(Db &db, const std::string &id, const std::string &from, const std::string &owned_by,
          Id owner, const FailureFilter &filter, const FailureSink &sink) {
  // Only as a condition does the quick test spare the exact one.
  const std::string mentions =
      "SELECT CASE WHEN " + failure_mentions("?1", "?2", "?3") + " THEN 1 END";
  const std::optional<std::string> quick = containing(filter.text, true);
  const std::optional<std::string> exact = containing(filter.text);
  std::int64_t room = filter.limit;
  ListedFailure listed;
  const auto offer = [&](Id cursor, std::string_view json) {
    if (!filter.text || db.query(mentions, json, quick, exact).value<bool>().value_or(false)) {
      listed.cursor = cursor;
      listed.json = json;
      sink(listed);
      --room;
    }
    return room != 0;
  };
  Rows rows = db.query(
      "SELECT " + id +
          ", x.id, b.builder, s.name, b.number, x.finding, f.incident, x.followers, t.json"
          " FROM " +
          from +
          " CROSS JOIN failure_texts t ON t.failure = x.id"
          " CROSS JOIN steps s ON s.id = x.step CROSS JOIN builds b ON b.id = x.build WHERE " +
          owned_by + " = ?1 AND " + id +
          " >= ?2 AND (?3 IS NULL OR s.name = ?3) AND (?4 IS NULL OR f.incident = ?4) ORDER BY 1",
      owner, filter.after / places, filter.step, filter.incident);
  while (room != 0 && rows.next()) {
    const Id first = rows.take<Id>() * places;
    rows.into(listed.leader, listed.builder, listed.step, listed.number, listed.finding,
              listed.incident, listed.followers);
    listed.follows = false;
    if (first > filter.after && !offer(first, rows.take<std::string>()))
      return;
    listed.follows = true;
    Id cursor = std::max(first, filter.after);
    if (filter.followers && listed.followers > 0)
      read_followers(db, listed.leader, cursor - first,
                     [&](std::string_view json) { return offer(++cursor, json); });
  }
}

} // namespace

void list_build_failures(Db &db, Id build, const FailureFilter &filter, const FailureSink &sink) {
  list(db, "x.id", "failures x LEFT JOIN findings f ON f.id = x.finding", "x.build", build, filter,
       sink);
}

void list_incident_failures(Db &db, const FailureFilter &filter, const FailureSink &sink) {
  list(db, "f.id", "findings f CROSS JOIN failures x ON x.id = f.first_failure", "f.incident",
       filter.incident.value(), filter, sink);
}

std::int64_t count_build_failures(Db &db, Id build) {
  return db.query("SELECT sum(1 + followers) FROM failures WHERE build = ?", build)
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
