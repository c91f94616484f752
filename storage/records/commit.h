// commit.h - A commit of the watched branch.
#pragma once
#include "storage/records/basics.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// What a commit's message says that it reverts, lands again or fixes. With neither flag set, it is
/// a revert.
struct Undo {
  bool reland = false; ///< It names the original, its revert or both.
  bool fix = false;    ///< A forward fix or a partial revert: what it names stays in effect.
  std::vector<std::string> commits; ///< Hashes, possibly abbreviated.
  std::vector<int> prs;             ///< May hold numbers of issues, which no commit has.
  std::vector<std::string> titles;  ///< The ways to read the one title that it names.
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

/// Without `position` and `undo`.
void to_json(nlohmann::json &out, const Commit &commit);
void from_json(const nlohmann::json &in, Commit &commit);
/// For a database column.
std::string encode_undo(const Undo &undo);
Undo decode_undo(std::string_view text);

constexpr size_t shortest_hash = 7;
inline std::string short_sha(std::string_view sha) { return std::string(sha.substr(0, 10)); }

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
