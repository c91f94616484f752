#include "storage/search.h"

#include "storage/commits.h"
#include "storage/like.h"

namespace culprit {

std::vector<NumberedBuild> builds_numbered(Db &db, std::int64_t number) {
  return db
      .query("SELECT builder, url FROM builders CROSS JOIN builds ON builder = name AND number = ?",
             number)
      .all([&](Rows &row) {
        NumberedBuild build{.number = number};
        row.into(build.builder, build.url);
        return build;
      });
}

std::vector<std::string> builders_named_like(Db &db, const std::string &text, int limit) {
  return db
      .query("SELECT name FROM builders WHERE name LIKE ? ESCAPE '\\'"
             " ORDER BY length(name), name LIMIT ?",
             containing(text), limit)
      .column<std::string>();
}

std::vector<Commit> commits_mentioning(Db &db, const std::string &text, int limit) {
  return db
      .query("SELECT position FROM commits WHERE position > (SELECT max(position) FROM commits)"
             " - 5000 AND (title LIKE ?1 ESCAPE '\\' OR author LIKE ?1 ESCAPE '\\')"
             " ORDER BY position DESC LIMIT ?2",
             containing(text), limit)
      .all([&](Rows &row) { return commit_at(db, row.take<Position>()).value(); });
}

std::vector<Id> incidents_of_track(Db &db, std::string_view track, int limit) {
  return db
      .query("SELECT DISTINCT incident FROM findings WHERE track IN"
             " (SELECT ?1 UNION SELECT crowd FROM crowd_members WHERE track = ?1)"
             " ORDER BY first_fail DESC LIMIT ?",
             track, limit)
      .column<Id>();
}

} // namespace culprit
