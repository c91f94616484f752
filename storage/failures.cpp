#include "storage/failures.h"

#include "parsers/log_parser.h"
#include "storage/records/records_json.h"

namespace culprit {
namespace {

std::string select_failures(const std::string &rest) {
  return "SELECT f.id, f.build, s.name, f.finding, f.followers, t.json FROM failures f"
         " JOIN steps s ON s.id = f.step JOIN failure_texts t ON t.failure = f.id " +
         rest;
}

StoredFailure read_failure(Rows &row) {
  StoredFailure stored;
  row.into(stored.id, stored.build, stored.step, stored.finding, stored.followers);
  stored.failure = decode<Failure>(row.take<std::string>());
  return stored;
}

} // namespace

void insert_failure(Db &db, Id build, Id step, const NewFailure &fresh) {
  const Id id =
      db.insert("INSERT INTO failures (build, builder, finished_at, step, track, test, symptom,"
                " signature_version, followers) SELECT id, builder, finished_at, ?, ?, ?, ?, ?, ? "
                "FROM builds WHERE id = ?",
                step, fresh.track, fresh.failure.test, fresh.symptom, signature_version,
                fresh.followers.count, build);
  db.run("INSERT INTO failure_texts VALUES (?, ?)", id, encode(fresh.failure));
  save_followers(db, id, fresh.followers);
}

void delete_failures_of_step(Db &db, Id build, Id step) {
  db.run("DELETE FROM failures WHERE build = ? AND step = ?", build, step);
}

std::optional<StoredFailure> load_failure(Db &db, Id id) {
  return db.query(select_failures("WHERE f.id = ?"), id).first(read_failure);
}

std::vector<StoredFailure> failures_of_build(Db &db, Id build) {
  std::vector<StoredFailure> all;
  for (StoredFailure &leader :
       db.query(select_failures("WHERE f.build = ? ORDER BY f.id"), build).all(read_failure)) {
    all.push_back(leader);
    read_followers(db, leader.id, 0, [&](std::string_view json) {
      all.push_back({leader.id, build, leader.step, decode<Failure>(json), leader.finding});
      return true;
    });
  }
  return all;
}

std::vector<Sighting> load_sightings(Db &db, std::string_view track, Position since) {
  return db
      .query("SELECT f.id, f.build, b.builder, s.name, b.worker, f.test, f.position, f.finding,"
             " f.followers"
             " FROM failures f JOIN builds b ON b.id = f.build JOIN steps s ON s.id = f.step"
             " WHERE f.track = ? AND f.position >= ? ORDER BY f.position, f.id",
             track, since)
      .all([](Rows &row) {
        Sighting seen;
        row.into(seen.failure, seen.build, seen.builder, seen.step, seen.worker, seen.test,
                 seen.position, seen.finding, seen.followers);
        return seen;
      });
}

int count_new_failures(Db &db, Id build, std::string_view symptom, Id earlier_build) {
  return db
      .query("SELECT count(DISTINCT test) + sum(followers) FROM failures WHERE build = ? AND "
             "symptom = ?"
             " AND test NOT IN (SELECT test FROM failures WHERE build = ?)",
             build, symptom, earlier_build)
      .value<int>()
      .value_or(0);
}

std::optional<Position> first_failure_of_test(Db &db, std::string_view test, Position after) {
  return db
      .query("SELECT min(position) FROM failed_tests WHERE test = ? AND position > ?", test, after)
      .value<Position>();
}

std::vector<Id> builds_failing_test(Db &db, std::string_view test, Position since) {
  return db.query("SELECT build FROM failed_tests WHERE test = ? AND position >= ?", test, since)
      .column<Id>();
}

} // namespace culprit
