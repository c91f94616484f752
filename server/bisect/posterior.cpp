#include "server/bisect/posterior.h"

#include "server/triage/rates.h"

#include <cmath>
#include <numeric>
#include <span>

namespace culprit {
namespace {

struct Hypothesis {
  double before = 0, after = 0, log_prior = 0;
  /// The logarithms of the chances to fail and to pass.
  double fail_before = std::log(before), pass_before = std::log1p(-before);
  double fail_after = std::log(after), pass_after = std::log1p(-after);
};

struct Hypotheses {
  std::vector<Hypothesis> commit, none;
};

/// Whoever names the ends has seen one pass and the other fail, though maybe not under this
/// command.
Hypothesis given_the_ends(double before, double after, double prior) {
  constexpr double mistaken = 0.01;
  return {before, after, std::log(prior * (mistaken + (1 - mistaken) * (1 - before) * after))};
}

Hypotheses flaky_hypotheses() {
  // The weights of the kinds of explanation, against 1 for a break from never to always. Triage
  // settles most of those, so far more of the failures that get bisected are flaky.
  constexpr double made_flaky = 0.2, was_flaky = 0.35, made_worse = 0.2, no_commit = 0.8;
  constexpr double least_odds_ratio = 4; // A smaller change would take hundreds of runs to place.
  Hypotheses all{.commit = {given_the_ends(0, 1, 1)},
                 .none = {given_the_ends(0, 0, no_commit), given_the_ends(1, 1, no_commit)}};
  for (const auto [rate, prior] : flaky_rates) {
    all.none.push_back(given_the_ends(rate, rate, no_commit * prior));
    all.commit.push_back(given_the_ends(0, rate, made_flaky * prior));
    all.commit.push_back(given_the_ends(rate, 1, was_flaky * prior));
    for (const Rate after : flaky_rates)
      if (after.rate * (1 - rate) >= least_odds_ratio * rate * (1 - after.rate))
        all.commit.push_back(given_the_ends(rate, after.rate, made_worse * prior * after.prior));
  }
  return all;
}

const Hypotheses &hypotheses_of(const Search &search) {
  static const Hypotheses flaky = flaky_hypotheses();
  static const Hypotheses steady = {{given_the_ends(0, 1, 1)},
                                    {given_the_ends(0, 0, 0.001), given_the_ends(1, 1, 0.001)}};
  return search.deterministic ? steady : flaky;
}

double times(int count, double log_chance) { return count == 0 ? 0 : count * log_chance; }

/// Sets the rates of `explained`, and returns the logarithm of its weight.
double weigh(Explained &explained, std::span<const Hypothesis> hypotheses, Runs before,
             Runs after) {
  const auto log_weight = [&](const Hypothesis &h) {
    return h.log_prior + times(before.failures, h.fail_before) +
           times(before.passes, h.pass_before) + times(after.failures, h.fail_after) +
           times(after.passes, h.pass_after);
  };
  double largest = -HUGE_VAL;
  for (const Hypothesis &h : hypotheses)
    largest = std::max(largest, log_weight(h));
  if (std::isinf(largest))
    return largest;
  double total = 0;
  for (const Hypothesis &h : hypotheses) {
    const double weight = std::exp(log_weight(h) - largest);
    total += weight;
    explained.before += weight * h.before;
    explained.after += weight * h.after;
  }
  explained.before /= total;
  explained.after /= total;
  return largest + std::log(total);
}

double entropy(double chance) {
  return chance <= 0 || chance >= 1
             ? 0
             : -chance * std::log2(chance) - (1 - chance) * std::log2(1 - chance);
}

} // namespace

Posterior find_posterior(const Search &search) {
  const Hypotheses &hypotheses = hypotheses_of(search);
  Posterior posterior;
  std::vector<double> log_weights;
  Runs before = search.at(0);
  Runs after = search.between(1, search.last());
  const double log_none = weigh(posterior.none, hypotheses.none, before, after);
  auto probed = search.runs.upper_bound(0);
  for (int first = 1; first <= search.last();) {
    while (probed != search.runs.end() && probed->second.results() == 0)
      ++probed;
    Explained &stretch = posterior.stretches.emplace_back(
        Explained{first, probed == search.runs.end() ? search.last() : probed->first});
    log_weights.push_back(weigh(stretch, hypotheses.commit, before, after));
    first = stretch.last + 1;
    if (probed != search.runs.end()) {
      const Runs &here = probed++->second;
      before = {before.failures + here.failures, before.passes + here.passes};
      after = {after.failures - here.failures, after.passes - here.passes};
    }
  }

  const double largest = std::max(log_none, std::ranges::max(log_weights));
  posterior.possible = !std::isinf(largest);
  if (!posterior.possible)
    return posterior;
  double total = posterior.none.probability = std::exp(log_none - largest);
  for (size_t i = 0; Explained &stretch : posterior.stretches) {
    stretch.scale = std::exp(log_weights[i++] - largest);
    stretch.probability =
        stretch.scale * std::accumulate(search.prior.begin() + stretch.first,
                                        search.prior.begin() + stretch.last + 1, 0.0);
    total += stretch.probability;
  }
  posterior.none.probability /= total;
  for (Explained &stretch : posterior.stretches) {
    stretch.scale /= total;
    stretch.probability /= total;
  }
  return posterior;
}

std::vector<double> commit_probabilities(const Search &search, const Posterior &posterior) {
  std::vector<double> commits(search.prior.size());
  for (const Explained &stretch : posterior.stretches)
    for (int point = stretch.first; point <= stretch.last; ++point)
      commits[point] = stretch.scale * search.prior[point];
  return commits;
}

double chance_to_fail(const Posterior &posterior, const std::vector<double> &commits, int point) {
  double chance = posterior.none.probability * posterior.none.after;
  for (const Explained &stretch : posterior.stretches)
    for (int culprit = stretch.first; culprit <= stretch.last; ++culprit)
      chance += commits[culprit] * (culprit <= point ? stretch.after : stretch.before);
  return chance;
}

std::vector<double> expected_information(const Search &search, const Posterior &posterior) {
  // The entropy of the result, less what would be left of it if the answer were known.
  double chance = posterior.none.probability * posterior.none.after;
  double noise = posterior.none.probability * entropy(posterior.none.after);
  for (const Explained &stretch : posterior.stretches) {
    chance += stretch.probability * stretch.before;
    noise += stretch.probability * entropy(stretch.before);
  }
  std::vector<double> bits = {entropy(chance) - noise};
  bits.reserve(search.prior.size());
  for (const Explained &stretch : posterior.stretches) {
    const double more_noise = entropy(stretch.after) - entropy(stretch.before);
    for (int point = stretch.first; point <= stretch.last; ++point) {
      const double probability = stretch.scale * search.prior[point];
      chance += probability * (stretch.after - stretch.before);
      noise += probability * more_noise;
      bits.push_back(entropy(chance) - noise);
    }
  }
  return bits;
}

} // namespace culprit
