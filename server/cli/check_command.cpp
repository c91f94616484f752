#include "server/cli/check_command.h"

#include "server/bisect/run/runners.h"
#include "server/buildbot/client.h"
#include "server/cli/daemon_setup.h"
#include "server/cli/progress.h"
#include "server/cli/terminal.h"
#include "server/demo/temporary_folder.h"
#include "server/github/access.h"
#include "server/http/server.h"
#include "server/upkeep/clone_folder.h"
#include "server/upkeep/reindex.h"
#include "storage/backup.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstring>

namespace culprit {
namespace {

namespace fs = std::filesystem;

// Each check says what it found, or throws with what to fix.
using Warnings = std::vector<std::string>;

/// Of the folder, or of the one that it would be made in.
fs::space_info writable_space(const fs::path &folder) {
  fs::path nearest = fs::absolute(folder);
  for (std::error_code error; !fs::exists(nearest, error);)
    nearest = nearest.parent_path();
  if (!fs::is_directory(nearest))
    throw std::runtime_error(fmt::format("'{}' is a file; name a folder", nearest.string()));
  if (access(nearest.c_str(), W_OK | X_OK) != 0)
    throw std::runtime_error(fmt::format("cannot write to '{}': {}; run this as the daemon's user, "
                                         "or name another folder",
                                         nearest.string(), std::strerror(errno)));
  return fs::space(nearest);
}

std::string check_data(const Config &config, Warnings &warnings) {
  const double free = static_cast<double>(writable_space(config.data).available) / 1e9;
  const fs::path file = database_in(config.data);
  double used = 0;
  std::string state = "has no database yet";
  if (fs::exists(file)) {
    if (access(file.c_str(), R_OK | W_OK) != 0)
      throw std::runtime_error(fmt::format("cannot write to '{}': {}; give it to the daemon's user",
                                           file.string(), std::strerror(errno)));
    Db db = open_existing(file);
    require_whole_index(db);
    if (config.followed_repo().empty() && newest_commit(db))
      throw std::runtime_error("it was made with a repository; give --repo or the table [clone]");
    used = static_cast<double>(fs::file_size(file)) / 1e9;
    state = "holds " + count_of(count_builds(db), "build");
  }
  if (used + free < config.retention.log_gigabytes)
    warnings.push_back(fmt::format("logs may take {:g} GB, which the disk does not have; lower "
                                   "'log_gigabytes' in the table [retention]",
                                   config.retention.log_gigabytes));
  return fmt::format("'{}' {}, and has {:.1f} GB free", config.data, state, free);
}

std::string check_address(const Config &config, Warnings & /*warnings*/) {
  if (is_folder_in_use(config.data))
    return "not tried, since a daemon is running";
  const HttpServer server(config.listen);
  return config.listen + " is free";
}

std::string check_remote(const Config &config) {
  const CloneConfig &clone = config.clone;
  check_clone_folder(config.followed_repo());
  writable_space(config.followed_repo());
  const TemporaryFolder scratch;
  const std::string ref = "refs/heads/" + clone.branch;
  std::string found;
  try {
    found = run_git(clone,
                    {{"ls-remote", "--heads", "--", clone.url, ref},
                     scratch.path() / "output",
                     clone.silence_seconds},
                    {});
  } catch (const GitError &error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", clone.url, error.what()));
  }
  if (!has(found, "\t" + ref + "\n"))
    throw std::runtime_error(fmt::format(
        "{} has no branch '{}'; correct 'branch' in the table [clone]", clone.url, clone.branch));
  return fmt::format("{} has the branch '{}'", clone.url, clone.branch);
}

std::string check_repository(const Config &config, Warnings &warnings) {
  if (config.keeps_clone())
    return check_remote(config);
  if (config.repo.empty()) {
    warnings.emplace_back("nobody can be blamed; give --repo or the table [clone]");
    return "none is configured";
  }
  const Repository repository(config.repo);
  if (repository.tip().empty())
    throw std::runtime_error(fmt::format("the branch '{}' of '{}' has no commit; fetch it, or make "
                                         "HEAD name another",
                                         repository.branch(), config.repo));
  if (repository.branch().empty())
    warnings.emplace_back("HEAD is detached, so new commits are not seen; check out a branch");
  if (repository.is_shallow())
    warnings.emplace_back("the clone is shallow, so older builds wait; run git fetch --unshallow");
  const Commit tip = repository.commit(repository.tip());
  return fmt::format("'{}' is at {}, of {}", config.repo, short_sha(tip.sha), iso_time(tip.time));
}

std::string check_buildbot(const Config &config, Warnings & /*warnings*/) {
  if (config.buildbot.empty())
    return "none is configured, so builds come only through the API";
  constexpr Time minutes = 10;
  BuildbotClient client(config.buildbot, make_http_client({}));
  std::int64_t builds = 0;
  try {
    client.finished_builds(std::time(nullptr) - minutes * 60,
                           [&](const std::vector<Build> &page) { builds += std::ssize(page); });
  } catch (const FetchError &error) {
    throw std::runtime_error(
        fmt::format("cannot read {}: {}; 'buildbot' must be the address of its "
                    "web pages",
                    client.url(), error.what()));
  }
  return fmt::format("{} finished {} in the last {} minutes", client.url(),
                     count_of(builds, "build"), minutes);
}

std::string check_github(const Config &config, Warnings &warnings) {
  const std::optional<github::Credentials> credentials = load_credentials(config);
  if (!credentials)
    return "not configured, so it is never contacted";
  warnings = github_warnings(config, *credentials);
  return github::check_access(config.github, *credentials, config.comments);
}

std::string check_config(const Config &config, Warnings & /*warnings*/) {
  check_runners(config);
  try_runners(config);
  return config.comments.post ? "comments are posted" : "comments are recorded, and not posted";
}

} // namespace

int run_check(const Config &config) {
  spdlog::set_level(spdlog::level::off); // What goes wrong is told once, below.
  using Check = std::string (*)(const Config &, Warnings &);
  const std::pair<std::string, Check> parts[] = {
      {"config", check_config},         {"data folder", check_data},  {"address", check_address},
      {"repository", check_repository}, {"Buildbot", check_buildbot}, {"GitHub", check_github}};
  const Terminal terminal(stdout);
  int status = 0;
  for (const auto &[name, check] : parts) {
    Warnings warnings;
    std::string lines;
    try {
      const Progress progress("checking: " + name);
      lines = terminal.ok(check(config, warnings), name);
    } catch (const std::exception &error) {
      lines = terminal.error(error.what(), name);
      status = 1;
    }
    for (const std::string &warning : warnings)
      lines += terminal.warning(warning, name);
    fmt::print("{}", lines);
    std::fflush(stdout);
  }
  return status;
}

} // namespace culprit
