// store.h - The database of one data folder: one writer at a time, and pooled readers.
#pragma once
#include "storage/sqlite.h"

#include <filesystem>
#include <functional>
#include <mutex>

namespace culprit {

class Store {
public:
  /// Makes the folder and the database if they are missing, and holds the folder against other
  /// processes.
  explicit Store(const std::filesystem::path &folder);

  /// Runs `work` in a transaction that is on disk when this returns, or undone if it throws.
  void write(const std::function<void(Db &)> &work);

  /// Runs `work` against one consistent snapshot, and returns its result.
  template <class Work> auto read(Work work) {
    const std::shared_ptr<Db> db = borrow_reader();
    return work(*db);
  }

private:
  std::shared_ptr<Db> borrow_reader();

  std::string path_;
  std::unique_ptr<FILE, int (*)(FILE *)> folder_lock_;
  std::mutex writer_mutex_, readers_mutex_;
  Db writer_;
  std::vector<std::unique_ptr<Db>> readers_;
};

/// Small named values, such as the poller's cursor.
std::optional<std::string> load_setting(Db &db, std::string_view name);
void save_setting(Db &db, std::string_view name, std::string_view value);

} // namespace culprit
