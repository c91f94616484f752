#include "storage/sqlite.h"

#include "storage/disk_full.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <cerrno>

namespace culprit {
namespace {

[[noreturn]] void fail(sqlite3 *db) {
  // SQLite calls only a plain ENOSPC "full". For a failed COMMIT, sqlite3_system_errno() is unset.
  const int cause = errno;
  const int code = sqlite3_errcode(db);
  const char *path = sqlite3_db_filename(db, "main");
  const std::string name = fmt::format("database {}", path ? path : "");
  if (code == SQLITE_FULL || ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) &&
                              (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)))
    throw DiskFull(name + ": the disk is full");
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    throw StorageError(fmt::format("{}: {}; restore a backup, or choose another --data folder",
                                   name, sqlite3_errmsg(db)));
  throw StorageError(fmt::format("{}: {}", name, sqlite3_errmsg(db)));
}

void check(sqlite3_stmt *statement, int result) {
  if (result != SQLITE_OK)
    fail(sqlite3_db_handle(statement));
}

/// SQLite binds a null pointer as NULL, even with a length of 0.
const char *start_of(std::string_view text) { return text.empty() ? "" : text.data(); }

} // namespace

bool Rows::next() {
  column_ = 0;
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE)
    fail(sqlite3_db_handle(statement_.get()));
  return result == SQLITE_ROW;
}

void Rows::bind(std::nullopt_t) {
  check(statement_.get(), sqlite3_bind_null(statement_.get(), ++parameter_));
}
void Rows::bind(std::int64_t value) {
  check(statement_.get(), sqlite3_bind_int64(statement_.get(), ++parameter_, value));
}
void Rows::bind(double value) {
  check(statement_.get(), sqlite3_bind_double(statement_.get(), ++parameter_, value));
}
void Rows::bind(std::string_view value) {
  check(statement_.get(), sqlite3_bind_text64(statement_.get(), ++parameter_, start_of(value),
                                              value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}
void Rows::bind(Blob value) {
  check(statement_.get(), sqlite3_bind_blob64(statement_.get(), ++parameter_, start_of(value.bytes),
                                              value.bytes.size(), SQLITE_TRANSIENT));
}

bool Rows::skip_null() {
  const bool null = sqlite3_column_type(statement_.get(), column_) == SQLITE_NULL;
  column_ += null ? 1 : 0;
  return null;
}
void Rows::read(std::int64_t &value) { value = sqlite3_column_int64(statement_.get(), column_++); }
void Rows::read(double &value) { value = sqlite3_column_double(statement_.get(), column_++); }
void Rows::read(std::string &value) {
  const auto *bytes = static_cast<const char *>(sqlite3_column_blob(statement_.get(), column_));
  value.assign(bytes ? bytes : "", sqlite3_column_bytes(statement_.get(), column_++));
}

void Rows::Reset::operator()(sqlite3_stmt *statement) const {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

void Db::Close::operator()(sqlite3 *db) const { sqlite3_close(db); }
void Db::Close::operator()(sqlite3_stmt *statement) const { sqlite3_finalize(statement); }

Db::Db(const std::string &path) {
  sqlite3 *raw = nullptr;
  const int result =
      sqlite3_open_v2(path.c_str(), &raw,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(raw);
  if (result != SQLITE_OK)
    throw StorageError(fmt::format("cannot open database {}: {}", path, sqlite3_errstr(result)));
  // Even reading needs the index of the write-ahead log, and a full disk has no room for a new one.
  // So it is kept on closing, while the limit on the log's size makes that empty the log itself.
  int keep = 1;
  sqlite3_file_control(raw, "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
  run_script("PRAGMA busy_timeout = 10000; PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;"
             " PRAGMA journal_size_limit = 67108864");
}

void Db::run_script(const std::string &sql) {
  if (sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    fail(handle_.get());
}

void Db::roll_back() noexcept {
  if (sqlite3_get_autocommit(handle_.get()) == 0)
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

sqlite3_stmt *Db::prepare(const std::string &sql) {
  auto &statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt *raw = nullptr;
    if (sqlite3_prepare_v3(handle_.get(), sql.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &raw,
                           nullptr) != SQLITE_OK)
      fail(handle_.get());
    statement.reset(raw);
  }
  return statement.get();
}

Id Db::last_id() { return sqlite3_last_insert_rowid(handle_.get()); }

} // namespace culprit
