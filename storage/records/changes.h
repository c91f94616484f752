// changes.h - What a commit changed.
#pragma once
#include "storage/records/diff_line.h"

#include <map>

namespace culprit {

/// How a name is used on the added lines of a file, or on its removed lines.
struct NameUse {
  size_t line = 0;     ///< Index into FileChange::lines.
  bool novel = false;  ///< The other version of the file does not have the name at all.
  bool quoted = false; ///< It stands in a string literal, so the program may print it.
};
using NameUses = std::map<std::string, NameUse, std::less<>>;

/// A hash of a word's stem, and a sorted set of them. See server/triage/words.h.
using Word = std::uint32_t;
using Words = std::vector<Word>;

/// Several words in a row of a string literal that only the added lines have.
struct Literal {
  size_t line = 0; ///< Index into FileChange::lines.
  std::string text;
};

enum class FileStatus { Added, Modified, Deleted };
constexpr std::array<std::string_view, 3> names(FileStatus /*tag*/) {
  return {"added", "modified", "deleted"};
}

struct FileChange {
  std::string path;
  FileStatus status = FileStatus::Modified;
  std::string old_blob, new_blob; ///< Empty on the side where the file does not exist.
  /// The project, if the repository holds only that one, as LLVM's did before the monorepo.
  std::string sole_project;

  /// The fields below have been filled. They stay empty for a file that is binary, huge or absent
  /// from the clone.
  bool read = false;
  bool cosmetic = false; ///< Only comments and layout changed.
  int line_count = 0;    ///< Of the new version.
  std::vector<DiffLine> lines;
  std::vector<std::string> functions;  ///< Qualified names of what encloses the changed lines.
  NameUses added_names, removed_names; ///< Outside comments.
  std::string surroundings;            ///< The unchanged code next to the added lines.
  Words nearby_words;                  ///< Of `surroundings` and `functions`.
  Words words;                         ///< Of `lines`.
  std::vector<Literal> literals;
};

/// A commit's difference from its first parent.
struct Changes {
  bool known = false; ///< False when the clone lacks the parent or a tree.
  std::vector<FileChange> files;
  Words message_words, code_path_words, test_path_words;
  Words test_line_words; ///< Of the changed lines of a few of its tests, once `tests_sampled`.
  bool tests_sampled = false;
  bool claims_no_effect = false; ///< Its message says "NFC" or the like.
  bool tidies = false;           ///< Its title speaks of renaming, cleaning up or the like.
  bool enables = false; ///< Its title says that it turns something on, or changes a default.
  bool extends = false; ///< Its title says that it adds or improves something.
};

} // namespace culprit
