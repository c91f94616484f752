#include "server/bisect/run/journal.h"

#include "storage/records/text.h"

#include <fmt/format.h>

#include <fstream>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace culprit {
namespace {

namespace fs = std::filesystem;

constexpr const char *file_name = "culprit-results";

[[noreturn]] void refuse(const std::string &what) {
  throw std::system_error(errno, std::generic_category(), what);
}

fs::path cache_folder() {
  const auto variable = [](const char *name) {
    const char *value = std::getenv(name);
    return fs::path(value ? value : "");
  };
  const fs::path named = variable("XDG_CACHE_HOME");
  fs::path cache = (named.is_absolute() ? named : variable("HOME") / ".cache") / "culprit";
  if (std::error_code error; cache.is_absolute() &&
                             (fs::create_directories(cache, error), !error) &&
                             access(cache.c_str(), W_OK) == 0)
    return cache;
  fs::path spare = fs::temp_directory_path() / fmt::format("culprit-{}", getuid());
  mkdir(spare.c_str(), 0700);
  if (struct stat info{};
      lstat(spare.c_str(), &info) != 0 || !S_ISDIR(info.st_mode) || info.st_uid != getuid())
    throw std::runtime_error(fmt::format("cannot use {} or {} for the worktree; give --work-dir",
                                         cache.string(), spare.string()));
  return spare;
}

} // namespace

Journal::Journal(const fs::path &folder, const std::vector<std::string> &identity, bool restart)
    : named_(!folder.empty()) {
  const std::string digest = fmt::format(
      "{:016x}",
      std::hash<std::string>()(fmt::to_string(fmt::join(identity, std::string(1, '\0')))));
  if (named_ && !hold(fs::absolute(folder)))
    throw std::runtime_error(fmt::format("another bisection is using {}", folder.string()));
  for (int twin = 1; !file_; ++twin) // The same bisection may be running already.
    hold(cache_folder() / fmt::format("bisect-{}-{}", digest, twin));

  std::ifstream in(folder_ / file_name);
  std::string line;
  off_t whole = 0; // A crash may have cut the last line.
  if (std::getline(in, line) && !in.eof() && line == digest && !restart)
    for (whole = in.tellg(); std::getline(in, line) && !in.eof(); whole = in.tellg())
      if (const auto result = parse_enum<ProbeResult>(parsing::after(line, " ")))
        earlier_.push_back({std::string(parsing::before(line, " ")), *result});
  if (ftruncate(fileno(file_.get()), whole) != 0)
    refuse("cannot write in " + folder_.string());
  if (whole == 0)
    append(digest);
}

bool Journal::hold(const fs::path &folder) {
  folder_ = folder;
  if (std::error_code error; !fs::create_directories(folder, error) && error)
    throw std::system_error(error, "cannot make " + folder.string());
  // Probes overwrite what they find, so a folder with other things in it is not taken over.
  if (named_ && !fs::exists(folder / file_name) && !fs::is_empty(folder))
    throw std::runtime_error(fmt::format(
        "{} is not empty, and no bisection made it; name a new folder", folder.string()));
  file_.reset(std::fopen((folder / file_name).c_str(), "ae"));
  if (!file_)
    refuse("cannot write in " + folder.string());
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) == 0)
    return true;
  if (errno != EWOULDBLOCK)
    refuse("cannot lock " + folder.string());
  file_.reset();
  return false;
}

void Journal::append(const std::string &line) {
  if (std::fputs((line + "\n").c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0 ||
      fdatasync(fileno(file_.get())) != 0)
    refuse("cannot write in " + folder_.string());
}

void Journal::add(const Entry &entry) {
  append(fmt::format("{} {}", entry.commit, to_string(entry.result)));
}

void Journal::finish() {
  if (ftruncate(fileno(file_.get()), 0) != 0)
    refuse("cannot write in " + folder_.string());
  if (named_)
    return;
  // Moved first, so that a twin that starts now does not find it half removed.
  const fs::path leaving = fmt::format("{}.done-{}", folder_.string(), getpid());
  std::error_code ignored;
  fs::rename(folder_, leaving, ignored);
  fs::remove_all(leaving, ignored);
}

} // namespace culprit
