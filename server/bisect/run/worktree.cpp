#include "server/bisect/run/worktree.h"

#include "server/git/repository.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <fstream>

namespace culprit {
namespace {

namespace fs = std::filesystem;

std::string first_line(const fs::path &file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

void write_line(const fs::path &file, const std::string &line) {
  if (!(std::ofstream(file) << line << '\n' << std::flush))
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

/// The folder that holds `objects`, as gitrepository-layout(5) describes it.
fs::path common_folder(const fs::path &repository) {
  fs::path folder = fs::exists(repository / ".git") ? repository / ".git" : repository;
  if (fs::is_regular_file(folder))
    folder = repository / first_line(folder).substr(std::string_view("gitdir: ").size());
  if (fs::exists(folder / "commondir"))
    folder /= first_line(folder / "commondir");
  return fs::canonical(folder);
}

/// The files that a checkout could not read, if nothing else went wrong.
std::vector<std::string> unread_files(std::string_view output) {
  constexpr std::string_view unread = "error: unable to read sha1 file of ";
  std::vector<std::string> files;
  for (const std::string_view line : split(output, "\n"))
    if (line.starts_with(unread))
      files.emplace_back(line.substr(unread.size(), line.rfind(" (") - unread.size()));
    else if (!line.starts_with("error: invalid object "))
      return {};
  return files;
}

} // namespace

Worktree::Worktree(const fs::path &repository, const fs::path &folder)
    : repository_(fs::absolute(repository)), folder_(fs::absolute(folder)) {}

Ending Worktree::git(std::vector<std::string> arguments, const std::stop_token &stop) const {
  // Naming the repository keeps git from finding another above the folder.
  arguments.insert(arguments.begin(), {"git", "--git-dir=.git", "-c", "core.hooksPath=/dev/null",
                                       "-c", "core.fsmonitor=false", "-c", "gc.auto=0"});
  return run_process({std::move(arguments), folder_, folder_.string() + ".git.log", {"LC_ALL=C"}},
                     stop);
}

std::string Worktree::output() const {
  std::string text;
  std::getline(std::ifstream(folder_.string() + ".git.log"), text, '\0');
  return std::string(trim(text));
}

void Worktree::create() {
  const fs::path source = common_folder(repository_);
  const fs::path own = folder_ / ".git";
  const fs::path alternates = own / "objects/info/alternates";
  if (first_line(alternates) != source / "objects") // Another repository's, or half made.
    fs::remove_all(folder_);
  fs::create_directories(folder_);
  for (const char *lock : {"index.lock", "HEAD.lock", "config.lock"}) // A crash may leave them.
    fs::remove(own / lock);
  if (git({"--work-tree=.", "init", "--quiet", "--template="}).status != 0)
    throw GitError(fmt::format("cannot make a worktree in {}: {}", folder_.string(), output()));
  write_line(alternates, (source / "objects").string());
  fs::remove(own / "shallow");
  if (fs::exists(source / "shallow"))
    fs::copy_file(source / "shallow", own / "shallow");

  // A blobless clone fetches files when they are checked out, so its worktree must do the same.
  git({"config", "--file", (source / "config").string(), "--get-regexp",
       R"(^remote\..*\.(url|promisor|partialclonefilter)$)"});
  const std::string remotes = output();
  if (has(remotes, ".promisor true"))
    for (const std::string_view line : split(remotes, "\n"))
      git({"config", "--", std::string(parsing::before(line, " ")),
           std::string(parsing::after(line, " "))});
  created_ = true;
}

bool Worktree::check_out(const std::string &sha, const std::stop_token &stop) {
  if (!created_)
    create();
  // A checkout that was cut short leaves files that git does not know of, until it is finished.
  const fs::path unfinished = folder_ / ".git/culprit-checkout";
  for (const std::string &target : {first_line(unfinished), sha}) {
    if (target.empty())
      continue;
    write_line(unfinished, target);
    fs::remove(folder_ / ".git/index.lock");
    const Ending ending = git({"checkout", "--quiet", "--force", "--detach", target, "--"}, stop);
    if (ending.kind != Ending::Kind::Exited)
      return false;
    fs::remove(unfinished);
    missing_ = unread_files(output());
    if (ending.status != 0 && (missing_.empty() || first_line(folder_ / ".git/HEAD") != target))
      throw GitError(
          fmt::format("cannot check out {}: {}", short_sha(target), shorten(output(), 500)));
  }
  return true;
}

} // namespace culprit
