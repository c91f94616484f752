#include "server/triage/no_commit.h"

#include "server/triage/track.h"

namespace culprit {
namespace {

/// The weight of a flake that has never been seen before.
double new_flake_weight(const Failure &failure) {
  switch (failure.kind) {
  case FailureKind::Sanitizer: // Races depend on scheduling; other reports mostly do not.
    return failure.sanitizer == "ThreadSanitizer" ? (failure.silent ? 50 : 10) : 1.5;
  case FailureKind::Timeout:
    return 30;
  case FailureKind::Test:
  case FailureKind::Unresolved:
  case FailureKind::Crash:
  case FailureKind::UnitTest:
    return 1;
  case FailureKind::FileCheck:
  case FailureKind::Verify:
  case FailureKind::XPass:
    return 0.5;
  default: // The build itself failed.
    return 0.2;
  }
}

/// The chance of `count` failures in a row, at a rate that follows Beta(failures, passes).
double streak_chance(double failures, double passes, int count) {
  double chance = 1;
  for (int i = 0; i < count; ++i)
    chance *= (failures + i) / (failures + passes + i);
  return chance;
}

double flake_weight(const Failure &failure, const Pattern &pattern) {
  // A new flake strikes again in the next build about one time in fifteen.
  constexpr double new_failures = 0.5;
  constexpr double new_passes = 7;
  // An ordinary commit causes any one given signature about once in this many times.
  constexpr double commits_per_signature = 2000;
  constexpr double assumed_passes = 10;
  return new_flake_weight(failure) *
             streak_chance(new_failures, new_passes, pattern.failing_builds - 1) +
         commits_per_signature * streak_chance(pattern.other_failures,
                                               pattern.passes_between + assumed_passes,
                                               pattern.failing_builds);
}

double outside_weight(const Failure &failure, const Pattern &pattern) {
  if (!pattern.stale_worker.empty())
    return 1e5;
  if (pattern.outside_changed || is_opaque(failure)) // An outage hits many builders at once, too.
    return 1;
  if (pattern.failing_builders > 1)
    return 0.002;
  return pattern.lone_worker ? 0.15 : 0.01;
}

} // namespace

NoCommit weigh_no_commit(const Failure &failure, const Pattern &pattern, bool recovered) {
  constexpr double repaired = 0.1; // The chance that somebody mended the machine just then.
  return {flake_weight(failure, pattern),
          outside_weight(failure, pattern) * (recovered ? repaired : 1)};
}

} // namespace culprit
