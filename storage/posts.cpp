#include "storage/posts.h"

#include "storage/records/records_json.h"

namespace culprit {
namespace {

/// Calls `use` with the fields that follow the id, in the table's order.
template <class P, class Use> void with_columns(P &p, Use use) {
  use(p.kind, p.commit, p.pr, p.verified, p.looked_up, p.on_commit, p.body, p.wanted, p.built_at,
      p.delivery, p.remote_id, p.url, p.sent, p.unsure, p.sent_at, p.next_try, p.attempts, p.error,
      p.failed_at, p.locked);
}

Post read_post(Rows &row) {
  Post post{.id = row.take<Id>()};
  with_columns(post, [&](auto &...columns) { row.into(columns...); });
  return post;
}

} // namespace

void save_post(Db &db, const Post &post) {
  with_columns(post, [&](const auto &...columns) {
    db.run("INSERT OR REPLACE INTO posts VALUES"
           " (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           post.id, columns...);
  });
}

Post load_post(Db &db, Id id) {
  return db.query("SELECT * FROM posts WHERE id = ?", id).first(read_post).value();
}

std::optional<Post> find_post(Db &db, std::string_view commit, PostKind kind) {
  return db.query("SELECT * FROM posts WHERE sha = ? AND kind = ?", commit, kind).first(read_post);
}

std::optional<Post> find_clearance(Db &db, int pr) {
  return db.query("SELECT * FROM posts WHERE kind = 'clearance' AND pr = ?", pr).first(read_post);
}

std::vector<Post> due_posts(Db &db, Instant now) {
  return db.query("SELECT * FROM posts INDEXED BY posts_due WHERE next_try <= ? ORDER BY id", now)
      .all(read_post);
}

std::vector<Post> failed_posts(Db &db, Instant since, int limit) {
  return db
      .query("SELECT * FROM posts WHERE failed_at > ? ORDER BY failed_at DESC LIMIT ?", since,
             limit)
      .all(read_post);
}

std::vector<Post> list_replies(Db &db, Id below_id, int limit) {
  return db
      .query("SELECT * FROM posts WHERE id < ? AND kind <> 'comment' ORDER BY id DESC LIMIT ?",
             below_id, limit)
      .all(read_post);
}

int count_sent_posts(Db &db, Instant since) {
  return *db.query("SELECT count(*) FROM posts WHERE sent_at > ? AND kind <> 'retraction'", since)
              .value<int>();
}

std::int64_t count_unsent_posts(Db &db) {
  return *db.query("SELECT count(*) FROM posts WHERE next_try IS NOT NULL"
                   " AND delivery IN ('queued', 'posted')")
              .value<std::int64_t>();
}

void withhold_unposted(Db &db) {
  db.run("UPDATE posts SET delivery = 'recorded'"
         " WHERE delivery IN ('queued', 'outside-pilot', 'dropped') AND kind <> 'retraction'");
}

void retry_failed_posts(Db &db) {
  db.run("UPDATE posts SET next_try = 0 WHERE failed_at IS NOT NULL AND NOT unsure");
}

bool awaits_judging(Db &db, std::string_view key) {
  return db
      .query("SELECT 1 FROM incidents i JOIN findings f ON f.incident = i.id"
             " JOIN track_queue t ON t.track = f.track WHERE i.key = ? AND t.error IS NULL",
             key)
      .next();
}

std::vector<std::pair<Id, Time>> findings_shown_by(Db &db, Id incident,
                                                   const std::vector<std::string> &builders) {
  return db
      .query("SELECT n.id, max(b.finished_at) FROM findings n JOIN failures f ON f.finding = n.id"
             " JOIN builds b ON b.id = f.build WHERE n.incident = ? AND b.result NOT IN (?, ?)"
             " AND +b.builder IN (SELECT value FROM json_each(?)) GROUP BY n.id ORDER BY n.id",
             incident, Result::Success, Result::Warnings, encode(builders))
      .all([](Rows &row) {
        std::pair<Id, Time> shown;
        row.into(shown.first, shown.second);
        return shown;
      });
}

void insert_accusation(Db &db, const Accusation &a) {
  db.run("INSERT OR IGNORE INTO accusations VALUES (?, ?, ?, ?, ?, '')", a.id, a.pr, a.builder,
         a.number, a.time);
}

void save_defence(Db &db, const Accusation &accusation) {
  db.run("UPDATE accusations SET defence = ? WHERE id = ?", accusation.defence, accusation.id);
}

std::vector<int> pulls_accused_since(Db &db, Time since) {
  return db
      .query("SELECT DISTINCT pr FROM accusations INDEXED BY accusations_by_time WHERE time >= ?",
             since)
      .column<int>();
}

std::vector<Accusation> accusations_of(Db &db, int pr) {
  return db.query("SELECT * FROM accusations WHERE pr = ? ORDER BY id", pr).all([](Rows &row) {
    Accusation a;
    row.into(a.id, a.pr, a.builder, a.number, a.time, a.defence);
    return a;
  });
}

} // namespace culprit
