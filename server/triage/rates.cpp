#include "server/triage/rates.h"

#include <cmath>

namespace culprit {
namespace {

double log_beta(double a, double b) {
  int sign = 0; // Plain lgamma() writes this to a global.
  return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

} // namespace

double log_chance_at(double rate, Tally seen) {
  const auto power = [](double base, double times) {
    return times == 0 ? 0 : times * std::log(base);
  };
  return power(rate, seen.failures) + power(1 - rate, seen.passes);
}

double chance_at(double rate, Tally seen) {
  return std::pow(rate, seen.failures) * std::pow(1 - rate, seen.passes);
}

double log_chance_after(Tally known, Tally seen) {
  return log_beta(known.failures + seen.failures, known.passes + seen.passes) -
         log_beta(known.failures, known.passes);
}

double chance_after(Tally known, Tally seen) {
  if (known.failures == 0)
    return seen.failures == 0 ? 1 : 0;
  return std::exp(log_chance_after(known, seen));
}

} // namespace culprit
