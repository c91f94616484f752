#include "storage/comments.h"

namespace culprit {
namespace {

std::string select_comments(const std::string &rest) {
  return "SELECT id, sha, pr, incident, state, body, created_at, updated_at, url FROM comments " +
         rest;
}

Comment read_comment(Rows &row) {
  Comment c;
  row.into(c.id, c.commit, c.pr, c.incident, c.state, c.body, c.created_at, c.updated_at, c.url);
  return c;
}

} // namespace

void save_comment(Db &db, const Comment &c) {
  db.run("INSERT INTO comments VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (sha)"
         " DO UPDATE SET incident = ?3, state = ?4, body = ?5, updated_at = ?7, url = ?8",
         c.commit, c.pr, c.incident, c.state, c.body, c.created_at, c.updated_at, c.url);
}

std::optional<Comment> find_comment(Db &db, std::string_view commit) {
  return db.query(select_comments("WHERE sha = ?"), commit).first(read_comment);
}

std::vector<Comment> list_comments(Db &db, Id below_id, int limit) {
  return db.query(select_comments("WHERE id < ? ORDER BY id DESC LIMIT ?"), below_id, limit)
      .all(read_comment);
}

std::optional<Comment> comment_of_incident(Db &db, Id incident) {
  return db
      .query(select_comments("WHERE incident IN (SELECT id FROM incidents"
                             " WHERE id = ?1 OR merged_into = ?1) ORDER BY id DESC LIMIT 1"),
             incident)
      .first(read_comment);
}

} // namespace culprit
