// posterior.h - How likely is each explanation of a bisection's results?
//
// The hypotheses are triage's: "commit c did it", with a failure rate before and after it from the
// grid in server/triage/rates.h, and "no commit did", with one rate everywhere. The commits between
// two probed points explain the results equally well, so they are weighed as one stretch.
#pragma once
#include "server/bisect/search.h"

namespace culprit {

/// The commits from `first` to `last`, or no commit at all.
struct Explained {
  int first = 0, last = 0;
  double probability = 0;
  double before = 0, after = 0; ///< The expected failure rates, if this is what happened.
  double scale = 0;             ///< Turns the prior of one of its commits into its probability.
};

struct Posterior {
  std::vector<Explained> stretches; ///< In order, and covering every suspect.
  Explained none;
  bool possible = true; ///< False when trusted results contradict each other.
};

Posterior find_posterior(const Search &search);

/// By point.
std::vector<double> commit_probabilities(const Search &search, const Posterior &posterior);

double chance_to_fail(const Posterior &posterior, const std::vector<double> &commits, int point);

/// By point: how many bits a result there is expected to tell about which commit did it, if any.
std::vector<double> expected_information(const Search &search, const Posterior &posterior);

} // namespace culprit
