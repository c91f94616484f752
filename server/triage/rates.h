// rates.h - How well do failure rates explain a count of failures and passes?
//
// A commit's hypothesis carries a rate before it and a rate after it. Most commits that break a
// test take it from 0 to 1, and a few make it flaky.
#pragma once
#include <array>

namespace culprit {

struct Tally {
  double failures = 0, passes = 0;
};

/// A rate at which something fails, and its prior probability.
struct Rate {
  double rate = 0, prior = 0;
};

/// After a commit that breaks a test.
constexpr std::array<Rate, 5> rates_after = {
    {{1, 0.92}, {0.75, 0.015}, {0.5, 0.02}, {0.25, 0.025}, {0.1, 0.02}}};

/// The chance of these results, in any one order, at a fixed rate.
double chance_at(double rate, Tally seen);
/// The same at an unknown rate, which `known` results have told something about.
double chance_after(Tally known, Tally seen);

} // namespace culprit
