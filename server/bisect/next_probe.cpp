#include "server/bisect/next_probe.h"

#include "server/bisect/answer.h"

#include <cmath>
#include <random>

namespace culprit {
namespace {

constexpr double no_information = 1e-12; ///< Bits; less is rounding.

/// One way in which the running probes may end.
struct Future {
  std::map<int, Runs> runs;
  double chance = 1;
};

/// The likeliest ones.
std::vector<Future> futures_of(Search search, const std::vector<int> &running) {
  const size_t most = std::max<size_t>(16, running.size() + 1);
  constexpr double negligible = 1e-9;
  std::vector<Future> futures = {{search.runs}};
  for (const int point : running) {
    std::vector<Future> longer;
    for (const Future &future : futures) {
      search.runs = future.runs;
      const Posterior posterior = find_posterior(search);
      const double fails =
          chance_to_fail(posterior, commit_probabilities(search, posterior), point);
      for (const bool failed : {true, false})
        if (const double chance = failed ? fails : 1 - fails; chance > negligible) {
          Runs &here = longer.emplace_back(future.runs, future.chance * chance).runs[point];
          ++(failed ? here.failures : here.passes);
        }
    }
    std::ranges::stable_sort(longer, std::greater(), &Future::chance);
    longer.resize(std::min(longer.size(), most));
    futures = std::move(longer);
  }
  return futures;
}

/// A commit that does not build is seldom alone. Scales each point's worth by the chance that it
/// gives a result, which grows with the distance from a run of skips, in units of the run's length.
void discount_skips(std::vector<double> &bits, const Search &search) {
  constexpr double amid_skips = 0.02;
  for (auto first = search.runs.begin(); first != search.runs.end(); ++first) {
    if (!first->second.untestable())
      continue;
    auto last = first;
    while (std::next(last) != search.runs.end() && std::next(last)->second.untestable())
      ++last;
    const int from = first == search.runs.begin() ? 0 : std::prev(first)->first + 1;
    const int to =
        std::next(last) == search.runs.end() ? search.last() : std::next(last)->first - 1;
    const double reach = 2 + (last->first - first->first) + (to - from) / 8.0;
    for (int point = from; point <= to; ++point) {
      const int distance = std::max({0, first->first - point, point - last->first});
      bits[point] *= std::max(amid_skips, distance / (distance + reach));
    }
    first = last;
  }
  for (const auto &[point, runs] : search.runs)
    if (runs.untestable())
      bits[point] = 0;
}

/// The point that is the culprit, or 0 for none, with its rates: the one at `quantile`.
Explained truth_at(const Search &search, const Posterior &posterior, double quantile) {
  for (const Explained &stretch : posterior.stretches)
    for (int point = stretch.first; point <= stretch.last; ++point)
      if (quantile -= stretch.scale *search.prior[point]; quantile < 0)
        return {.first = point, .before = stretch.before, .after = stretch.after};
  return posterior.none;
}

} // namespace

std::optional<int> next_probe(const Search &search, const std::vector<int> &running) {
  if (const std::optional<int> end = end_to_check(search))
    return contains(running, *end) ? std::nullopt : end;
  std::vector<double> bits(search.prior.size());
  Search then = search;
  for (Future &future : futures_of(then, running)) {
    then.runs = std::move(future.runs);
    const std::vector<double> gain = expected_information(then, find_posterior(then));
    for (size_t point = 0; point < bits.size(); ++point)
      bits[point] += future.chance * gain[point];
  }
  discount_skips(bits, search);
  const auto best = std::ranges::max_element(bits);
  return *best > no_information ? std::optional(static_cast<int>(best - bits.begin()))
                                : std::nullopt;
}

bool is_useless(const Search &search, int point) {
  constexpr double next_to_nothing = 0.02; // Of the best probe's worth.
  if (end_to_check(search) == point)
    return false;
  const std::vector<double> bits = expected_information(search, find_posterior(search));
  std::vector<double> others = bits;
  discount_skips(others, search);
  return bits[point] <= std::max(no_information, next_to_nothing * std::ranges::max(others));
}

std::optional<int> runs_left(const Search &search) {
  constexpr int endings = 7;
  constexpr int longest = 200;
  const Posterior posterior = find_posterior(search);
  std::minstd_rand random(1);
  std::array<int, endings> lengths{};
  for (int i = 0; i < endings; ++i) {
    const Explained truth = truth_at(search, posterior, (i + 0.5) / endings);
    Search ending = search;
    for (; lengths[i] < longest && find_answer(ending).kind == AnswerKind::Unfinished;
         ++lengths[i]) {
      const std::optional<int> point = next_probe(ending);
      if (!point)
        break;
      std::bernoulli_distribution fails(
          std::clamp(*point >= truth.first ? truth.after : truth.before, 0.0, 1.0));
      ending.add(*point, fails(random) ? ProbeResult::Bad : ProbeResult::Good);
    }
  }
  std::ranges::sort(lengths);
  const int median = lengths[endings / 2];
  return median < longest ? std::optional(median) : std::nullopt;
}

} // namespace culprit
