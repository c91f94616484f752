#include "storage/backup.h"

#include "storage/schema.h"

#include <fmt/core.h>
#include <sys/file.h>

namespace culprit {

namespace fs = std::filesystem;

fs::path database_in(const fs::path &folder) { return folder / "culprit.db"; }

bool is_folder_in_use(const fs::path &folder) {
  const std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen((folder / "lock").c_str(), "re"),
                                                    std::fclose);
  return file && flock(fileno(file.get()), LOCK_SH | LOCK_NB) != 0;
}

Db open_existing(const fs::path &file) {
  std::error_code error;
  if (fs::file_size(file, error) == 0 || error)
    throw StorageError(fmt::format("cannot read the database '{}': {}", file.string(),
                                   error ? error.message() : "it is empty"));
  Db db(fs::absolute(file));
  if (!db.query("SELECT 1 FROM sqlite_schema WHERE name = 'log_frames'").next())
    throw StorageError(fmt::format("'{}' is no database of culprit", file.string()));
  if (db.query("PRAGMA user_version").value<std::int64_t>() > std::ssize(migrations()))
    throw StorageError(fmt::format("'{}' was made by a newer culprit; upgrade", file.string()));
  return db;
}

Db copy_database(Db &db, const fs::path &copy) {
  db.run("VACUUM INTO ?", fs::absolute(copy).string());
  return open_existing(copy);
}

} // namespace culprit
