// range.h - The commits between two revisions that a person names.
#pragma once
#include "server/git/repository.h"

namespace culprit {

struct RangeRequest {
  std::optional<std::string> good; ///< Nothing asks about `bad` alone.
  std::string bad;
};

struct Range {
  std::string good;
  std::vector<Commit> commits; ///< Oldest first.
  /// Why the range cannot be known, as after a force push or in a shallow clone. `commits` then
  /// holds only the newest few, if any.
  std::string doubt;
};

/// Follows first parents for at most `longest` commits, and reads nothing after `bad`. Throws
/// GitError for a mistake in the request: a revision that names nothing, an empty range, or one the
/// wrong way round.
Range load_range(const Repository &repository, const RangeRequest &request, Position longest);

} // namespace culprit
