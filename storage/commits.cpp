#include "storage/commits.h"

#include "storage/records/records_json.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

std::string select_commits(const std::string &rest) {
  return "SELECT position, sha, title, author, time, pr, undo FROM commits " + rest;
}

Commit read_commit(Rows &row) {
  Commit commit;
  row.into(commit.position, commit.sha, commit.title, commit.author, commit.time, commit.pr);
  if (const auto undo = row.take<std::optional<std::string>>())
    commit.undo = decode_undo(*undo);
  return commit;
}

std::string select_area_commits(const std::string &condition) {
  return "SELECT position, sha, title, author, time, pr, undo, area, path, function"
         " FROM area_touches CROSS JOIN commits USING (position) WHERE " +
         condition + " ORDER BY area_touches.position DESC";
}

AreaCommit read_area_commit(Rows &row) {
  AreaCommit found{read_commit(row), {}};
  row.into(found.touch.area, found.touch.path, found.touch.function);
  return found;
}

} // namespace

void insert_commit(Db &db, const Commit &commit) {
  db.run("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?)", commit.position, commit.sha,
         commit.title, commit.author, commit.time, commit.pr,
         commit.undo ? std::optional(encode_undo(*commit.undo)) : std::nullopt);
}

void delete_commits_from(Db &db, Position position) {
  db.run("DELETE FROM commits WHERE position >= ?", position);
}

void set_commit_pr(Db &db, std::string_view sha, std::optional<int> pr) {
  db.run("UPDATE commits SET pr = ? WHERE sha = ?", pr, sha);
}

void insert_area_touch(Db &db, Position position, const AreaTouch &touch) {
  db.run("INSERT OR IGNORE INTO area_touches VALUES (?, ?, ?, ?)", position, touch.area, touch.path,
         touch.function);
}

void delete_area_touches(Db &db) { db.run("DELETE FROM area_touches"); }

std::optional<Commit> newest_commit(Db &db) {
  return db.query(select_commits("ORDER BY position DESC LIMIT 1")).first(read_commit);
}

std::optional<Commit> commit_at(Db &db, Position position) {
  return db.query(select_commits("WHERE position = ?"), position).first(read_commit);
}

std::optional<Commit> find_commit(Db &db, std::string_view hash) {
  if (hash.size() < shortest_hash)
    return std::nullopt;
  const std::string start = lowercase(hash);
  std::vector<Commit> found =
      db.query(select_commits("WHERE sha >= ? AND sha < ? LIMIT 2"), start, start + "g")
          .all(read_commit);
  return found.size() == 1 ? std::optional(std::move(found[0])) : std::nullopt;
}

std::optional<Commit> find_commit_of_pr(Db &db, int pr) {
  return db.query(select_commits("WHERE pr = ? ORDER BY position LIMIT 1"), pr).first(read_commit);
}

std::vector<Commit> commits_between(Db &db, Position after, Position last) {
  return db
      .query(select_commits("WHERE position > ? AND position <= ? ORDER BY position"), after, last)
      .all(read_commit);
}

std::vector<Commit> undoing_commits_after(Db &db, Position after) {
  return db
      .query(select_commits("INDEXED BY commits_undoing"
                            " WHERE position > ? AND undo IS NOT NULL ORDER BY position"),
             after)
      .all(read_commit);
}

std::vector<Commit> undoings_that_may_name(Db &db, const Commit &commit) {
  constexpr Position months = 10'000; // A title alone names a commit for only 30 days.
  return db
      .query(select_commits("INDEXED BY commits_undoing WHERE position > ?1 AND undo IS NOT NULL"
                            " AND (position < ?1 + ?2 OR instr(undo, ?3) OR instr(undo, ?4)"
                            "  AND undo GLOB '*[#,[]' || ?4 || '[],)]*')"
                            " ORDER BY position"),
             commit.position, months, commit.sha.substr(0, shortest_hash), commit.pr)
      .all(read_commit);
}

std::vector<AreaCommit> area_commits_between(Db &db, Position after, Position last) {
  return db
      .query(select_area_commits("area_touches.position > ? AND area_touches.position <= ?"), after,
             last)
      .all(read_area_commit);
}

std::vector<AreaCommit> commits_in_area(Db &db, std::string_view area) {
  return db.query(select_area_commits("area = ?"), area).all(read_area_commit);
}

} // namespace culprit
