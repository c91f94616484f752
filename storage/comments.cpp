#include "storage/comments.h"

namespace culprit {
namespace {

std::string select_comments(const std::string &rest) {
  return "SELECT c.id, c.sha, c.pr, incident, state, c.body, created_at, updated_at,"
         " coalesce(delivery, 'recorded'), coalesce(url, ''), coalesce(error, '')"
         " FROM comments c LEFT JOIN posts p ON p.sha = c.sha AND kind = 'comment' " +
         rest;
}

Comment read_comment(Rows &row) {
  Comment c;
  row.into(c.id, c.commit, c.pr, c.incident, c.state, c.body, c.created_at, c.updated_at,
           c.delivery, c.url, c.error);
  return c;
}

} // namespace

void save_comment(Db &db, const Comment &c) {
  db.run("INSERT INTO comments VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (sha)"
         " DO UPDATE SET incident = ?3, state = ?4, body = ?5, updated_at = ?7",
         c.commit, c.pr, c.incident, c.state, c.body, c.created_at, c.updated_at);
}

void set_comment_pr(Db &db, std::string_view commit, std::optional<int> pr) {
  db.run("UPDATE comments SET pr = ? WHERE sha = ?", pr, commit);
}

std::optional<Comment> find_comment(Db &db, std::string_view commit) {
  return db.query(select_comments("WHERE c.sha = ?"), commit).first(read_comment);
}

std::vector<Comment> list_comments(Db &db, Id below_id, int limit, const CommentFilter &filter) {
  return db
      .query(select_comments("WHERE c.id < ?1 AND (?3 IS NULL OR state = ?3)"
                             " AND (?4 IS NULL OR coalesce(delivery, 'recorded') = ?4)"
                             " AND (?5 IS NULL OR c.pr = ?5) ORDER BY c.id DESC LIMIT ?2"),
             below_id, limit, filter.state, filter.delivery, filter.pr)
      .all(read_comment);
}

std::optional<Comment> comment_of_incident(Db &db, Id incident) {
  return db
      .query(select_comments("WHERE incident IN (SELECT id FROM incidents"
                             " WHERE id = ?1 OR merged_into = ?1) ORDER BY c.id DESC LIMIT 1"),
             incident)
      .first(read_comment);
}

bool is_comment_queued(Db &db, std::string_view key) {
  return db.query("SELECT 1 FROM comment_queue WHERE key = ?", key).next();
}

std::vector<std::string> areas_of_incident(Db &db, Id incident) {
  return db.query("SELECT area FROM incident_areas WHERE incident = ?", incident)
      .column<std::string>();
}

} // namespace culprit
