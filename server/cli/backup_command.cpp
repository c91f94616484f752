#include "server/cli/backup_command.h"

#include "server/cli/daemon_setup.h"
#include "server/cli/new_file.h"
#include "server/cli/progress.h"
#include "server/cli/terminal.h"
#include "storage/backup.h"
#include "storage/builds.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

namespace fs = std::filesystem;

void copy_to(Db &db, const fs::path &target) {
  NewFile file(target);
  std::int64_t builds = 0;
  try {
    const Progress progress("copying the database");
    Db copy = copy_database(db, file.draft());
    builds = count_builds(copy);
  } catch (const StorageError &error) {
    throw std::runtime_error(fmt::format("cannot copy to '{}': {}", target.string(), error.what()));
  }
  file.publish();
  fmt::print("wrote {}: {}, {:.1f} MB\n", printable(target.string()), count_of(builds, "build"),
             static_cast<double>(fs::file_size(target)) / 1e6);
}

} // namespace

void run_backup(const std::string &data, const std::string &file) {
  Db db = open_existing(existing_database(data));
  copy_to(db, file);
}

void run_restore(const std::string &file, const std::string &data) {
  Db db = open_existing(file);
  const fs::path target = database_in(data);
  if (is_folder_in_use(data))
    throw std::runtime_error(fmt::format("a culprit is using '{}'; stop it first", data));
  // SQLite would play another database's write-ahead log into this one.
  if (fs::exists(target) || fs::exists(target.string() + "-wal"))
    throw std::runtime_error(fmt::format("'{}' has a database already; move {}* out of it first",
                                         data, target.filename().string()));
  fs::create_directories(data);
  copy_to(db, target);
}

} // namespace culprit
