#include "storage/pulls.h"

#include "storage/records/records_json.h"

namespace culprit {
namespace {

OpenPull read_pull(Rows &row) {
  OpenPull p;
  row.into(p.number, p.title, p.author, p.url, p.base, p.head, p.draft, p.updated_at);
  return p;
}

AreaTouch read_touch(Rows &row) {
  AreaTouch touch;
  row.into(touch.area, touch.path, touch.function);
  return touch;
}

} // namespace

void save_open_pull(Db &db, const OpenPull &p) {
  db.run("INSERT INTO open_pulls (number, title, author, url, base, head, draft, updated_at)"
         " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET title = ?2,"
         " author = ?3, url = ?4, base = ?5, head = ?6, draft = ?7, updated_at = ?8,"
         " next_read = iif(base = ?5 AND head = ?6, next_read, 0)",
         p.number, p.title, p.author, p.url, p.base, p.head, p.draft, p.updated_at);
}

void delete_open_pull(Db &db, int number) {
  db.run("DELETE FROM open_pulls WHERE number = ?", number);
}

void delete_open_pulls(Db &db) { db.run("DELETE FROM open_pulls"); }

std::optional<OpenPull> find_open_pull(Db &db, int number) {
  return db.query("SELECT * FROM open_pulls WHERE number = ?", number).first(read_pull);
}

std::vector<int> open_pull_numbers(Db &db) {
  return db.query("SELECT number FROM open_pulls").column<int>();
}

std::optional<UnreadPull> next_unread_pull(Db &db, Instant now) {
  return db
      .query("SELECT number, attempts FROM open_pulls WHERE next_read <= ?"
             " ORDER BY updated_at DESC LIMIT 1",
             now)
      .first([](Rows &row) { return UnreadPull{row.take<int>(), row.take<int>()}; });
}

void postpone_pull(Db &db, int number, Instant until, std::string_view error) {
  db.run("UPDATE open_pulls SET next_read = ?, attempts = attempts + 1, error = ? WHERE number = ?",
         until, error, number);
}

void mark_pull_unread(Db &db, int number) {
  db.run("UPDATE open_pulls SET next_read = 0 WHERE number = ?", number);
}

void save_pull_files(Db &db, int number, const Changes &changes) {
  db.run("UPDATE open_pulls SET next_read = NULL, attempts = 0, error = NULL WHERE number = ?",
         number);
  db.run("DELETE FROM pull_files WHERE pull = ?", number);
  for (const FileChange &file : changes.files)
    db.run("INSERT OR IGNORE INTO pull_files VALUES (?, ?, ?, ?)", number, file.path, file.status,
           file.read ? std::optional(encode(file.functions)) : std::nullopt);
}

void save_pull_touches(Db &db, int number, const std::vector<AreaTouch> &touches) {
  db.run("DELETE FROM pull_touches WHERE pull = ?", number);
  for (const AreaTouch &touch : touches)
    db.run("INSERT OR IGNORE INTO pull_touches VALUES (?, ?, ?, ?)", number, touch.area, touch.path,
           touch.function);
}

Changes load_pull_files(Db &db, int number) {
  const auto read_file = [](Rows &row) {
    FileChange file;
    row.into(file.path, file.status);
    const auto functions = row.take<std::optional<std::string>>();
    file.read = functions.has_value();
    if (functions)
      file.functions = decode<std::vector<std::string>>(*functions);
    return file;
  };
  return {
      db.query("SELECT 1 FROM open_pulls WHERE number = ? AND next_read IS NULL", number).next(),
      db.query("SELECT path, status, functions FROM pull_files WHERE pull = ?", number)
          .all(read_file)};
}

std::vector<AreaTouch> load_pull_touches(Db &db, int number) {
  return db.query("SELECT area, path, function FROM pull_touches WHERE pull = ?", number)
      .all(read_touch);
}

std::vector<AreaPull> open_pulls_in_area(Db &db, std::string_view area) {
  return db
      .query("SELECT number, title, author, url, base, head, draft, updated_at, area, path,"
             " function FROM pull_touches JOIN open_pulls ON number = pull WHERE area = ?"
             " ORDER BY updated_at DESC, number DESC, function = '', path, function",
             area)
      .all([](Rows &row) { return AreaPull{read_pull(row), read_touch(row)}; });
}

PullCounts count_open_pulls(Db &db) {
  PullCounts counts;
  Rows row = db.query("SELECT (SELECT count(*) FROM open_pulls), count(*), coalesce(max(error), '')"
                      " FROM open_pulls WHERE next_read IS NOT NULL");
  row.next();
  row.into(counts.open, counts.unread, counts.error);
  return counts;
}

} // namespace culprit
