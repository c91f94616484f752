// crowds.h - Which failures of one step are judged together.
//
// One commit can fail tens of thousands of tests on every builder. Following each of those alone
// would keep triage busy for hours, and tell no more. So when a step has hundreds of failures, the
// new ones that are alike share one track, a crowd. In each build one of them leads, and the others
// follow its verdict. A test that begins to fail later is no member, and is judged alone.
#pragma once
#include "parsers/failure.h"
#include "storage/records/verdict.h"

#include <functional>

namespace culprit {

/// What is stored about the tracks.
struct KnownTracks {
  /// The crowd that a track was once put in, or "".
  std::function<std::string(const std::string &)> crowd_of;
  /// Whether a track is a known flake, or is still failing.
  std::function<bool(const std::string &)> is_watched;
};

struct Gathering {
  std::string track;           ///< A crowd's, or that of the one failure.
  std::vector<size_t> members; ///< Indexes into the failures. The first leads.
  bool founded = false;        ///< It is a crowd with members that were not known.
};

/// Puts each failure in one gathering, in the order of their first failures. `tracks` are theirs.
std::vector<Gathering> gather(const std::vector<Failure> &failures,
                              const std::vector<std::string> &tracks, const KnownTracks &known);

/// What the verdict on a crowd's leader says of the others. It is short, since thousands repeat it.
Verdict verdict_of_followers(Verdict verdict, const Failure &leader);

} // namespace culprit
