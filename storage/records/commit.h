// commit.h - A commit of the watched branch, and what it changed.
#pragma once
#include "storage/records/basics.h"

#include <map>

namespace culprit {

/// What a commit's message says that it reverts or lands again.
struct Undo {
  bool reland = false;
  std::vector<std::string> commits; ///< Hashes, possibly abbreviated, of what is reverted.
  std::optional<int> pr;
  std::string title;
  bool operator==(const Undo &) const = default;
};

struct Commit {
  std::string sha;
  Position position = 0;
  std::string title, author;
  Time time = 0; ///< When it landed.
  std::optional<int> pr;
  std::optional<Undo> undo;
};

constexpr size_t shortest_hash = 7;
inline std::string short_sha(std::string_view sha) { return std::string(sha.substr(0, 10)); }

struct DiffLine {
  int number = 0; ///< 1-based; in the new file if added, else in the old one.
  bool added = false;
  std::string text;
};

/// How a name is used on the added lines of a file, or on its removed lines.
struct NameUse {
  size_t line = 0;     ///< Index into FileChange::lines.
  bool novel = false;  ///< The other version of the file does not have the name at all.
  bool quoted = false; ///< It stands in a string literal, so the program may print it.
};
using NameUses = std::map<std::string, NameUse, std::less<>>;

enum class FileStatus { Added, Modified, Deleted };
constexpr std::array<std::string_view, 3> names(FileStatus /*tag*/) {
  return {"added", "modified", "deleted"};
}

struct FileChange {
  std::string path;
  FileStatus status = FileStatus::Modified;
  std::string old_blob, new_blob; ///< Empty on the side where the file does not exist.

  /// The fields below have been filled. They stay empty for a file that is binary, huge or absent
  /// from the clone.
  bool read = false;
  bool cosmetic = false; ///< Only comments and layout changed.
  int line_count = 0;    ///< Of the new version.
  std::vector<DiffLine> lines;
  std::vector<std::string> functions;  ///< Qualified names of what encloses the changed lines.
  NameUses added_names, removed_names; ///< Outside comments.
};

/// A commit's difference from its first parent.
struct Changes {
  bool known = false; ///< False when the clone lacks the parent or a tree.
  std::vector<FileChange> files;
};

/// One reason why a commit belongs to an area.
struct AreaTouch {
  std::string area, path;
  std::string function; ///< Empty when the path alone decides.
  bool operator==(const AreaTouch &) const = default;
};

struct AreaCommit {
  Commit commit;
  AreaTouch touch;
};

} // namespace culprit
