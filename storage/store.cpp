#include "storage/store.h"

#include "storage/disk_full.h"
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

/// SQLite starts its journal anew only at a moment with no reader, which may never come by itself.
void shorten_journal(Db &db, const std::string &path) {
  constexpr std::uintmax_t longest = 64 << 20;
  std::error_code error;
  if (std::filesystem::file_size(path, error) <= longest || error)
    return;
  const auto patience = db.query("PRAGMA busy_timeout").value<int>().value_or(0);
  db.run_script("PRAGMA busy_timeout = 100"); // A backup reads for minutes.
  try {
    db.run_script("PRAGMA wal_checkpoint(TRUNCATE)");
  } catch (const StorageError &) { // NOLINT(bugprone-empty-catch): the next write reports it.
  }
  db.run_script(fmt::format("PRAGMA busy_timeout = {}", patience));
}

/// Undoes only this change if it throws, and returns the error. An error of the database itself may
/// have ended the whole transaction, so that is thrown on.
std::exception_ptr try_change(Db &db, const Store::Change &change) {
  std::exception_ptr error;
  db.run("SAVEPOINT change");
  try {
    change(db);
  } catch (const StorageError &) {
    throw;
  } catch (...) {
    error = std::current_exception();
    db.run("ROLLBACK TO change");
  }
  db.run("RELEASE change");
  return error;
}

} // namespace

Store::Store(const std::filesystem::path &folder)
    : path_(std::filesystem::absolute(folder) / "culprit.db"), folder_lock_(lock_folder(folder)),
      writer_(open_database(path_)) {}

void Store::write(const Change &change) {
  Job job{change};
  {
    const std::scoped_lock lock(waiting_mutex_);
    waiting_.push_back(&job);
  }
  const std::scoped_lock lock(writer_mutex_);
  if (!job.done) {
    std::vector<Job *> jobs;
    {
      const std::scoped_lock waiting_lock(waiting_mutex_);
      jobs.swap(waiting_);
    }
    commit(jobs, true);
  }
  if (job.error)
    std::rethrow_exception(job.error);
}

void Store::write_derived(const Change &change) {
  Job job{change};
  const std::scoped_lock lock(writer_mutex_);
  commit({&job}, false);
  if (job.error)
    std::rethrow_exception(job.error);
}

void Store::commit(const std::vector<Job *> &jobs, bool sync) {
  try {
    writer_.run_script(sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    writer_.run("BEGIN IMMEDIATE");
    if (jobs.size() == 1)
      jobs.front()->change(writer_);
    else
      for (Job *job : jobs)
        job->error = try_change(writer_, job->change);
    writer_.run("COMMIT");
    found_full_at_ = 0;
  } catch (const std::exception &error) {
    writer_.roll_back();
    if (dynamic_cast<const DiskFull *>(&error))
      found_full_at_ = std::time(nullptr);
    for (Job *job : jobs)
      job->error = std::current_exception();
  }
  for (Job *job : jobs)
    job->done = true;
  constexpr int commits_between_looks = 256;
  if (++commits_ % commits_between_looks == 0)
    shorten_journal(writer_, path_ + "-wal");
}

bool Store::is_full() const {
  constexpr Time lasts = 60; // With nothing to write, nothing would show that there is room again.
  return std::time(nullptr) < found_full_at_ + lasts;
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
