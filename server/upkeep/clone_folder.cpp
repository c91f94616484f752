#include "server/upkeep/clone_folder.h"

#include "server/git/repository.h"

#include <fmt/core.h>
#include <sys/file.h>

#include <cstring>

namespace culprit {
namespace {

namespace fs = std::filesystem;

constexpr const char *mark_name = "made-by-culprit";

GitError refusal(const fs::path &folder, std::string_view why) {
  return GitError(fmt::format("cannot keep a clone in '{}': {}", folder.string(), why));
}

auto claim(const fs::path &folder) {
  check_clone_folder(folder);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw refusal(folder, error.message());
  std::unique_ptr<FILE, int (*)(FILE *)> mark(std::fopen((folder / mark_name).c_str(), "ae"),
                                              std::fclose);
  if (!mark || flock(fileno(mark.get()), LOCK_EX | LOCK_NB) != 0)
    throw refusal(folder,
                  errno == EWOULDBLOCK ? "another culprit is using it" : std::strerror(errno));
  return mark;
}

/// A lock, a part of a download, or a pack that was not finished.
bool is_leftover(const fs::path &file) {
  const std::string name = file.filename();
  return name.ends_with(".lock") || name.ends_with(".keep") || name.starts_with("tmp_") ||
         name.starts_with(".tmp-") ||
         (name.ends_with(".pack") && !fs::exists(fs::path(file).replace_extension(".idx")));
}

} // namespace

void check_clone_folder(const fs::path &folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !fs::exists(folder / mark_name, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
    throw refusal(folder, error ? error.message()
                                : "culprit did not make it. Name a new folder with 'path' in the "
                                  "table [clone], or follow that one with --repo");
}

CloneFolder::CloneFolder(const fs::path &folder, CloneConfig config)
    : folder_(fs::absolute(folder)), config_(std::move(config)), mark_(claim(folder)) {
  remove_leftovers();
  try {
    git({{"init", "--quiet", "--bare", "--template="}}, {});
    git({{"symbolic-ref", "HEAD", "refs/heads/" + config_.branch}}, {});
  } catch (const GitError &error) {
    throw refusal(folder, error.what());
  }
}

void CloneFolder::git(GitCall call, const std::stop_token &stop) {
  // Naming the repository keeps git from finding another above the folder.
  call.arguments.insert(call.arguments.begin(),
                        {"--git-dir=.", "-c", "core.hooksPath=/dev/null", "-c", "core.fsync=all"});
  call.output = folder_ / "git.log";
  try {
    run_git(config_, call, stop);
  } catch (const GitError &) {
    remove_leftovers(); // git cannot resume a download, and one may take gigabytes.
    throw;
  }
}

/// No other git works in the folder, since this process holds it and runs one at a time.
void CloneFolder::remove_leftovers() {
  std::vector<fs::path> leftovers;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder_))
    if (entry.is_regular_file() && is_leftover(entry.path()))
      leftovers.push_back(entry.path());
  for (const fs::path &file : leftovers)
    fs::remove(file);
}

void CloneFolder::fetch(const std::function<void(const std::string &)> &on_progress,
                        const std::stop_token &stop) {
  // After the first download, git walks the whole history without a word.
  constexpr double first_patience = 10;
  // Keeping each fetch as a pack makes git report its progress, however small it is.
  git({.arguments = {"-c", "fetch.unpackLimit=1", "fetch", "--progress", "--no-tags",
                     "--no-auto-gc", "--no-write-fetch-head", "--no-recurse-submodules", "--",
                     config_.url, fmt::format("+refs/heads/{0}:refs/heads/{0}", config_.branch)},
       .silence_seconds = config_.silence_seconds * (tip().empty() ? first_patience : 1),
       .on_progress = on_progress},
      stop);
}

/// `git gc` would rewrite the whole history every 50 fetches. A geometric repack leaves the large
/// packs alone, and keeps the commits that a force push dropped, which may still be being read.
void CloneFolder::repack(const std::stop_token &stop) {
  constexpr int most_packs = 20;
  if (std::ranges::count_if(fs::directory_iterator(folder_ / "objects/pack"),
                            [](const fs::directory_entry &entry) {
                              return entry.path().extension() == ".pack";
                            }) > most_packs)
    git({{"repack", "-d", "-n", "--quiet", "--geometric=2", "--no-write-bitmap-index",
          "--threads=1", "--window-memory=64m"}},
        stop);
}

std::string CloneFolder::tip() const { return Repository(folder_).tip(); }

} // namespace culprit
