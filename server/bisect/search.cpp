#include "server/bisect/search.h"

#include <numeric>

namespace culprit {

Runs Search::at(int point) const { return between(point, point); }

Runs Search::total() const { return between(0, last()); }

Runs Search::between(int first, int last) const {
  Runs sum;
  for (auto it = runs.lower_bound(first); it != runs.end() && it->first <= last; ++it) {
    sum.failures += it->second.failures;
    sum.passes += it->second.passes;
    sum.skips += it->second.skips;
  }
  return sum;
}

void Search::add(int point, ProbeResult result) {
  Runs &here = runs[point];
  ++(result == ProbeResult::Bad    ? here.failures
     : result == ProbeResult::Good ? here.passes
                                   : here.skips);
}

std::vector<double> even_prior(int commits) {
  std::vector<double> prior(commits + 1, 1.0 / commits);
  prior.front() = 0;
  return prior;
}

std::vector<double> prior_from_weights(const std::vector<double> &weights) {
  constexpr double no_trace = 0.1;
  std::vector<double> prior = even_prior(static_cast<int>(weights.size()));
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t i = 0; i < weights.size() && total > 0; ++i)
    prior[i + 1] = no_trace * prior[i + 1] + (1 - no_trace) * weights[i] / total;
  return prior;
}

} // namespace culprit
