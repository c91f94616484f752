#include "server/git/snapshots.h"

#include "server/git/handles.h"
#include "storage/records/text.h"

#include <filesystem>
#include <unordered_map>

namespace culprit {

struct Snapshots::State {
  GitPtr<git_repository> repository;
  std::unordered_map<std::string, GitPtr<git_tree>> trees;
  size_t entries = 0;

  template <class T>
  GitPtr<T> lookup(int (*function)(T **, git_repository *, const git_oid *),
                   const std::string &hash) const {
    git_oid id;
    if (!repository || git_oid_fromstrp(&id, hash.c_str()) != 0)
      return nullptr;
    return git_get(function, repository.get(), &id);
  }

  /// Valid until the next call.
  const git_tree *tree(const std::string &id) {
    constexpr size_t most_entries = 200'000; // About 20 MB.
    if (entries > most_entries) {
      trees.clear();
      entries = 0;
    }
    GitPtr<git_tree> &found = trees[id];
    if (!found) {
      found = lookup(git_tree_lookup, id);
      entries += 1 + (found ? git_tree_entrycount(found.get()) : 0);
    }
    return found.get();
  }
};

Snapshots::Snapshots(const std::string &path) : state_(std::make_unique<State>()) {
  start_libgit2();
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::canonical(path, error);
  git_buf found = GIT_BUF_INIT;
  if (!error &&
      git_repository_discover(&found, folder.c_str(), 0, folder.parent_path().c_str()) == 0)
    state_->repository = git_get(git_repository_open_bare, found.ptr);
  git_buf_dispose(&found);
}

Snapshots::Snapshots(Snapshots &&other) noexcept = default;
Snapshots &Snapshots::operator=(Snapshots &&other) noexcept = default;
Snapshots::~Snapshots() = default;

std::optional<FileVersion> Snapshots::find(const std::string &commit, std::string_view path) {
  const GitPtr<git_commit> found = state_->lookup(git_commit_lookup, commit);
  if (!found)
    return std::nullopt;
  FileVersion version{to_hex(*git_commit_tree_id(found.get())), GIT_FILEMODE_TREE};
  for (const std::string_view name : split(path, "/")) {
    if (!version.is_folder())
      return FileVersion();
    const git_tree *tree = state_->tree(version.id);
    if (!tree)
      return std::nullopt;
    const git_tree_entry *entry = git_tree_entry_byname(tree, std::string(name).c_str());
    if (!entry)
      return FileVersion();
    version = {to_hex(*git_tree_entry_id(entry)), git_tree_entry_filemode(entry)};
  }
  return version;
}

std::optional<std::string> Snapshots::read_blob(const std::string &id, size_t largest) {
  const GitPtr<git_blob> blob = state_->lookup(git_blob_lookup, id);
  if (!blob || git_blob_rawsize(blob.get()) > largest)
    return std::nullopt;
  return std::string(static_cast<const char *>(git_blob_rawcontent(blob.get())),
                     git_blob_rawsize(blob.get()));
}

std::optional<std::string> Snapshots::read_file(const std::string &commit, std::string_view path,
                                                size_t largest) {
  const std::optional<FileVersion> version = find(commit, path);
  return version && version->is_regular() ? read_blob(version->id, largest) : std::nullopt;
}

bool Snapshots::is_merge(const std::string &commit) {
  const GitPtr<git_commit> found = state_->lookup(git_commit_lookup, commit);
  return found && git_commit_parentcount(found.get()) > 1;
}

} // namespace culprit
