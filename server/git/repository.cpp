#include "server/git/repository.h"

#include "server/git/commit_message.h"
#include "server/git/handles.h"
#include "server/git/tree_diff.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <filesystem>

namespace culprit {
namespace {

GitPtr<git_commit> lookup(git_repository *repository, const std::string &sha) {
  const git_oid id = to_oid(sha);
  GitPtr<git_commit> commit = git_get(git_commit_lookup, repository, &id);
  if (!commit)
    throw GitError(fmt::format("cannot read commit {}: {}", sha, last_git_error()));
  return commit;
}

GitPtr<git_tree_entry> entry_at(git_repository *repository, const std::string &sha,
                                const std::string &path) {
  const auto tree = git_get(git_commit_tree, lookup(repository, sha).get());
  return tree ? git_get(git_tree_entry_bypath, tree.get(), path.c_str()) : nullptr;
}

GitError unreadable_head(git_repository *repository) {
  return GitError{fmt::format("cannot read HEAD of the repository '{}': {}",
                              git_repository_path(repository), last_git_error())};
}

std::string_view text_of(const char *text) { return text ? text : ""; }

} // namespace

Repository::Repository(const std::string &path) {
  start_libgit2();
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::canonical(path, error);
  if (error || !std::filesystem::is_directory(folder, error))
    throw GitError(fmt::format("cannot open the repository '{}': there is no such folder", path));
  git_buf found = GIT_BUF_INIT;
  const std::unique_ptr<git_buf, void (*)(git_buf *)> owner(&found, git_buf_dispose);
  if (git_repository_discover(&found, folder.c_str(), 0, folder.parent_path().c_str()) != 0)
    throw GitError(
        fmt::format("'{}' is not a git repository; name the top folder of a clone", path));
  // Only objects and refs are needed. A full open refuses a clone that another user keeps fetched,
  // and in libgit2 1.5 leaks memory each time for a blobless one.
  handle_ = git_get(git_repository_open_bare, found.ptr);
  if (!handle_)
    throw GitError(fmt::format("cannot open the repository '{}': {}", path, last_git_error()));
}

Repository Repository::reopen() const { return Repository(git_repository_path(handle_.get())); }

std::string Repository::branch() const {
  const auto head = git_get(git_reference_lookup, handle_.get(), "HEAD");
  if (!head)
    throw unreadable_head(handle_.get());
  constexpr std::string_view prefix = "refs/heads/";
  const std::string_view target = text_of(git_reference_symbolic_target(head.get()));
  return std::string(target.starts_with(prefix) ? target.substr(prefix.size()) : target);
}

std::string Repository::tip() const {
  git_oid id;
  const int result = git_reference_name_to_id(&id, handle_.get(), "HEAD");
  if (result != 0 && result != GIT_ENOTFOUND)
    throw unreadable_head(handle_.get());
  return result == 0 ? to_hex(id) : "";
}

bool Repository::is_shallow() const { return git_repository_is_shallow(handle_.get()) == 1; }

std::vector<std::string> Repository::packs() const {
  const std::filesystem::path top = git_repository_commondir(handle_.get());
  std::vector<std::string> names;
  std::error_code error; // A repository without that folder has no packs.
  for (std::filesystem::directory_iterator entry(top / "objects/pack", error), end; entry != end;
       entry.increment(error))
    if (entry->path().extension() == ".pack")
      names.push_back(entry->path().filename());
  std::ranges::sort(names);
  return names;
}

std::string Repository::resolve(const std::string &revision) const {
  git_object *raw = nullptr;
  const int result = has(revision, std::string_view("\0", 1))
                         ? GIT_EINVALIDSPEC
                         : git_revparse_single(&raw, handle_.get(), revision.c_str());
  const GitPtr<git_object> object(raw);
  if (result == GIT_EAMBIGUOUS)
    throw GitError(fmt::format("the revision '{}' is ambiguous; give more digits", revision));
  const auto commit = object ? git_get(git_object_peel, object.get(), GIT_OBJECT_COMMIT) : nullptr;
  if (!commit)
    throw MissingRevision(
        fmt::format("the revision '{}' names no commit in the repository; it must be "
                    "one commit that the clone holds",
                    shorten(revision, 100)));
  return to_hex(*git_object_id(commit.get()));
}

Commit Repository::commit(const std::string &sha) const {
  constexpr size_t longest = 500;
  const GitPtr<git_commit> commit = lookup(handle_.get(), sha);
  const std::string_view title = text_of(git_commit_summary(commit.get()));
  return {.sha = sha,
          .title = shorten(title, longest),
          .author = shorten(git_commit_author(commit.get())->name, longest),
          .time = git_commit_time(commit.get()),
          .pr = parse_pr(title),
          .undo = parse_undo(title, text_of(git_commit_body(commit.get())))};
}

std::optional<std::string> Repository::first_parent(const std::string &sha) const {
  const GitPtr<git_commit> commit = lookup(handle_.get(), sha);
  const auto parent = git_get(git_commit_parent, commit.get(), 0U);
  if (!parent && git_commit_parentcount(commit.get()) > 0 && !is_shallow())
    throw GitError(fmt::format("the repository lacks the parent of commit {}", sha));
  return parent ? std::optional(to_hex(*git_commit_id(parent.get()))) : std::nullopt;
}

bool Repository::is_root(const std::string &sha) const {
  return git_commit_parentcount(lookup(handle_.get(), sha).get()) == 0;
}

std::string Repository::message(const std::string &sha) const {
  return std::string(text_of(git_commit_message(lookup(handle_.get(), sha).get())));
}

bool Repository::has_path(const std::string &sha, const std::string &path) const {
  return entry_at(handle_.get(), sha, path) != nullptr;
}

std::optional<std::string> Repository::file_text(const std::string &sha,
                                                 const std::string &path) const {
  const auto entry = entry_at(handle_.get(), sha, path);
  return entry ? read_text(handle_.get(), *git_tree_entry_id(entry.get())) : std::nullopt;
}

void Repository::read_file(FileChange &file) const { read_file_change(handle_.get(), file); }

std::vector<DiffLine> Repository::changed_lines(const FileChange &file) const {
  return read_changed_lines(handle_.get(), file);
}

Changes Repository::changed_files(const std::string &sha) const {
  const GitPtr<git_commit> commit = lookup(handle_.get(), sha);
  const auto parent = git_get(git_commit_parent, commit.get(), 0U);
  if (!parent && git_commit_parentcount(commit.get()) > 0)
    return {};
  return diff_trees(handle_.get(), parent ? git_commit_tree_id(parent.get()) : nullptr,
                    git_commit_tree_id(commit.get()));
}

size_t Repository::read_files(Changes &changes,
                              const std::function<bool(const std::string &)> &wanted) const {
  size_t lines = 0;
  for (FileChange &file : changes.files)
    if (!file.read && wanted(file.path)) {
      read_file_change(handle_.get(), file);
      lines += file.lines.size();
    }
  return lines;
}

} // namespace culprit
