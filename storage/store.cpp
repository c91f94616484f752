#include "storage/store.h"

#include "storage/schema.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <cstring>

namespace culprit {
namespace {

auto lock_folder(const std::filesystem::path &folder) {
  const auto refuse = [&](std::string_view why) {
    return StorageError(fmt::format("cannot use the data folder '{}': {}", folder.string(), why));
  };
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw refuse(error.message());
  std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen((folder / "lock").c_str(), "ae"),
                                              std::fclose);
  if (!file)
    throw refuse(std::strerror(errno));
  if (flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0)
    throw refuse(errno == EWOULDBLOCK ? "another culprit is using it" : std::strerror(errno));
  return file;
}

} // namespace

Store::Store(const std::filesystem::path &folder)
    : path_(std::filesystem::absolute(folder) / "culprit.db"), folder_lock_(lock_folder(folder)),
      writer_(path_) {
  migrate(writer_);
}

void Store::write(const std::function<void(Db &)> &work) {
  const std::scoped_lock lock(writer_mutex_);
  try {
    writer_.run("BEGIN IMMEDIATE");
    work(writer_);
    writer_.run("COMMIT");
  } catch (...) {
    writer_.roll_back();
    throw;
  }
}

std::shared_ptr<Db> Store::borrow_reader() {
  std::unique_ptr<Db> db;
  if (const std::scoped_lock lock(readers_mutex_); !readers_.empty()) {
    db = std::move(readers_.back());
    readers_.pop_back();
  }
  if (!db) {
    db = std::make_unique<Db>(path_);
    db->run("PRAGMA query_only = ON");
  }
  db->run("BEGIN");
  return {db.release(), [this](Db *used) {
            used->roll_back();
            const std::scoped_lock lock(readers_mutex_);
            readers_.emplace_back(used);
          }};
}

std::optional<std::string> load_setting(Db &db, std::string_view name) {
  return db.query("SELECT value FROM settings WHERE name = ?", name).value<std::string>();
}

void save_setting(Db &db, std::string_view name, std::string_view value) {
  db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value);
}

} // namespace culprit
