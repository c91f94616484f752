// repository.h - Reads a git repository's first-parent history.
//
// A clone may be shallow or blobless, so a missing parent, tree or blob is an ordinary result.
// One Repository belongs to one thread at a time.
#pragma once
#include "storage/records/changes.h"
#include "storage/records/commit.h"

#include <functional>
#include <memory>
#include <stdexcept>

struct git_repository;

namespace culprit {

/// The message names the cause, and is fit to show to the user.
struct GitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The clone holds no commit by that name.
struct MissingRevision : GitError {
  using GitError::GitError;
};

class Repository {
public:
  /// `path` is a bare repository or the top of a checkout.
  explicit Repository(const std::string &path);
  /// Another handle on the same repository, for another thread.
  Repository reopen() const;

  /// The branch that HEAD names; empty when HEAD is detached.
  std::string branch() const;
  /// Empty while the branch has no commit.
  std::string tip() const;
  bool is_shallow() const;
  /// The files that hold packed objects now. A handle keeps those it has read open, and so on disk,
  /// after git has deleted them.
  std::vector<std::string> packs() const;
  /// The hash of the commit that a name such as "HEAD~2" means.
  std::string resolve(const std::string &revision) const;

  /// The commit, with its position left at 0.
  Commit commit(const std::string &sha) const;
  /// Nothing for a root commit, and where a shallow clone ends. Any other gap is a GitError.
  std::optional<std::string> first_parent(const std::string &sha) const;
  bool is_root(const std::string &sha) const;

  /// The title and the body.
  std::string message(const std::string &sha) const;
  /// Whether the commit has a file or folder at `path`.
  bool has_path(const std::string &sha, const std::string &path) const;
  /// Nothing unless the commit has a text file at `path`, and the clone holds it.
  std::optional<std::string> file_text(const std::string &sha, const std::string &path) const;

  /// The files that the commit changed, unread.
  Changes changed_files(const std::string &sha) const;
  /// Reads the file's changed lines, unless a version of it is binary, huge or absent.
  void read_file(FileChange &file) const;
  /// Only those lines, without what they mean. None for a large file.
  std::vector<DiffLine> changed_lines(const FileChange &file) const;
  /// Reads the lines of the files that `wanted` picks and that are still unread. Returns how many
  /// lines that was.
  size_t read_files(Changes &changes, const std::function<bool(const std::string &)> &wanted) const;

private:
  std::shared_ptr<git_repository> handle_;
};

} // namespace culprit
