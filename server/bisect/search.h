// search.h - What a bisection knows so far.
//
// Its commits are numbered as points: 0 is the good one, and the last is the bad one. Every point
// but 0 is a suspect.
#pragma once
#include "storage/records/bisection.h"

#include <map>

namespace culprit {

/// The results at one point.
struct Runs {
  int failures = 0, passes = 0, skips = 0;

  int results() const { return failures + passes; }
  /// A commit that has given results may skip now and then, as when a busy machine times out.
  bool untestable() const { return skips > 2 * results(); }
};

struct Search {
  /// By point; the first is unused. The share of each suspect before any probe, adding up to 1.
  std::vector<double> prior;
  bool deterministic = false; ///< Every result is trusted.
  std::map<int, Runs> runs;   ///< By point.

  int last() const { return static_cast<int>(prior.size()) - 1; }
  Runs at(int point) const;
  Runs total() const;
  /// Over the points from `first` to `last`, both included.
  Runs between(int first, int last) const;
  void add(int point, ProbeResult result);
};

/// A prior that favours no commit.
std::vector<double> even_prior(int commits);

/// A prior from triage's weights of the commits, oldest first. Part of it is spread evenly, for a
/// break that leaves no trace in the log.
std::vector<double> prior_from_weights(const std::vector<double> &weights);

} // namespace culprit
