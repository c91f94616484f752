// crowds.h - Which failures of one step are judged together.
//
// One commit can fail tens of thousands of tests on every builder. Following each of those alone
// would keep triage busy for hours, and tell no more. So when a step has hundreds of failures, the
// new ones that are alike share one track, a crowd. In each build one of them leads, and the others
// follow its verdict. A test that begins to fail later is no member, and is judged alone. Members
// stay in their crowd, however few still fail, until it is over.
#pragma once
#include "storage/records/incident.h"

#include <functional>

namespace culprit {

bool is_crowd(std::string_view track);

/// What is known of a crowd when a build with some of its members comes.
struct CrowdPast {
  struct Run {
    Position last_pass = no_start, next_pass = no_end;
    Position revert = no_end; ///< Of the commit that it is blamed on.
  };
  std::vector<Run> runs;          ///< Its findings. None while it has not been judged.
  bool in_previous_build = false; ///< Of the same builder.
  bool in_other_build = false;    ///< Likewise.
};

/// Whether its members' failures at `position` are still the crowd's. After that, they are news.
bool goes_on(const CrowdPast &past, Position position);

/// What is stored about the tracks.
struct KnownTracks {
  /// The crowd that a track is a member of and that goes on, or "".
  std::function<std::string(const std::string &)> crowd_of;
  /// Whether a track is a known flake, or is still failing.
  std::function<bool(const std::string &)> is_watched;
};

struct Gathering {
  std::string track;           ///< A crowd's, or that of the one failure.
  std::vector<size_t> members; ///< Indexes into the failures. The first leads.
  bool founded = false;        ///< It is a new crowd.
};

/// Puts each failure in one gathering, in the order of their first failures. `tracks` are theirs.
std::vector<Gathering> gather(const std::vector<Failure> &failures,
                              const std::vector<std::string> &tracks, const KnownTracks &known);

/// What the verdict on a crowd's leader says of the others. It is short, since thousands repeat it.
Verdict verdict_of_followers(Verdict verdict, const Failure &leader);

} // namespace culprit
