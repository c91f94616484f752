// verdict.h - What triage concludes about a failure.
//
// Sentences are plain text, except that whatever comes from a log or a commit is in a code span.
#pragma once
#include "storage/records/diff_line.h"
#include "storage/records/remedy.h"

namespace culprit {

enum class Cause { Regression, Unknown, Infra, Flaky, Unrelated }; // Most urgent first.
constexpr std::array<std::string_view, 5> names(Cause /*tag*/) {
  return {"regression", "unknown", "infra", "flaky", "unrelated"};
}

enum class Relation { Suspect, InRange, Recent, Open };
constexpr std::array<std::string_view, 4> names(Relation /*tag*/) {
  return {"suspect", "in-range", "recent", "open"};
}

/// The changed line that the strongest evidence points at.
struct Exhibit {
  std::string path;
  DiffLine line;
};

struct Suspect {
  std::string commit;
  std::optional<int> pr;
  std::string title, author;
  double probability = 0;
  std::vector<std::string> areas, evidence;
  std::optional<Exhibit> diff;
};

/// Ties a failure to a PR that touches an area. A link is not blame.
struct Link {
  int pr = 0;
  std::string area;
  Relation relation = Relation::InRange;
  std::string title;
  std::string via; ///< The function, or else the path, that puts the PR in the area.
};

struct Verdict {
  Cause cause = Cause::Unknown;
  /// The probability of the cause; for `unknown`, that of the leading suspect.
  double confidence = 0;
  std::string reason; ///< Why this cause; for `unknown`, what is awaited.
  std::string advice;
  std::string good, bad;         ///< The range is good..bad. `good` is empty when none is known.
  std::int64_t range_size = 0;   ///< Commits in the range.
  std::vector<Suspect> suspects; ///< Likeliest first.
  std::vector<Link> links;
  bool exposed = false; ///< The blamed commit only adds or changes tests.
  std::optional<Commit>
      conflict; ///< An earlier commit that fails only together with the blamed one.
  Remedy remedy;
};

} // namespace culprit
