// rates.h - How well do failure rates explain a count of failures and passes?
//
// A commit's hypothesis carries a rate before it and a rate after it. Most commits that break a
// test take it from 0 to 1, and a few make it flaky. Triage and bisection share this grid.
#pragma once
#include <array>
#include <cstddef>

namespace culprit {

struct Tally {
  double failures = 0, passes = 0;
};

/// A rate at which something fails, and its prior probability.
struct Rate {
  double rate = 0, prior = 0;
};

/// The rates of something that fails now and then. The priors add up to 1.
constexpr std::array<Rate, 8> flaky_rates = {{{0.85, 0.09},
                                              {0.7, 0.12},
                                              {0.55, 0.14},
                                              {0.4, 0.16},
                                              {0.3, 0.15},
                                              {0.2, 0.15},
                                              {0.1, 0.14},
                                              {0.05, 0.05}}};

/// After a commit that breaks a test.
constexpr auto rates_after = [] {
  constexpr double made_flaky = 0.08;
  std::array<Rate, flaky_rates.size() + 1> rates = {{{1, 1 - made_flaky}}};
  for (size_t i = 0; i < flaky_rates.size(); ++i)
    rates[i + 1] = {flaky_rates[i].rate, flaky_rates[i].prior * made_flaky};
  return rates;
}();

/// The chance of these results, in any one order, at a fixed rate.
double chance_at(double rate, Tally seen);
/// The same at an unknown rate, which `known` results have told something about.
double chance_after(Tally known, Tally seen);

/// Their logarithms, for more results than a double can take. `known` has a failure.
double log_chance_at(double rate, Tally seen);
double log_chance_after(Tally known, Tally seen);

} // namespace culprit
