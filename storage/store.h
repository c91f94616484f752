// store.h - The database of one data folder: one writer at a time, and pooled readers.
#pragma once
#include "storage/sqlite.h"

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>

namespace culprit {

class Store {
public:
  /// Makes the folder and the database if they are missing, and holds the folder against other
  /// processes.
  explicit Store(const std::filesystem::path &folder);

  using Change = std::function<void(Db &)>;

  /// Makes a change that is on disk when this returns, or undone if it throws. Changes that wait at
  /// the same time share one sync, so `change` may run on another caller's thread.
  void write(const Change &change);

  /// The same without a sync, for work that is still queued if a power cut undoes it. The next
  /// write() takes it to the disk too.
  void write_derived(const Change &change);

  /// Whether the latest write, if it is recent, found no room.
  bool is_full() const;

  /// Runs `work` against one consistent snapshot, and returns its result.
  template <class Work> auto read(Work work) {
    const std::shared_ptr<Db> db = borrow_reader();
    return work(*db);
  }

private:
  struct Job {
    const Change &change;
    bool done = false;
    std::exception_ptr error;
  };
  void commit(const std::vector<Job *> &jobs, bool sync);
  std::shared_ptr<Db> borrow_reader();

  std::string path_;
  std::unique_ptr<FILE, int (*)(FILE *)> folder_lock_;
  std::mutex writer_mutex_, waiting_mutex_, readers_mutex_;
  Db writer_;
  std::uint64_t commits_ = 0;
  std::atomic<Time> found_full_at_ = 0;
  std::vector<Job *> waiting_;
  std::vector<std::unique_ptr<Db>> readers_;
};

/// Small named values, such as the poller's cursor.
std::optional<std::string> load_setting(Db &db, std::string_view name);
void save_setting(Db &db, std::string_view name, std::string_view value);

} // namespace culprit
