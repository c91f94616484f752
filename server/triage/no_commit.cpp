#include "server/triage/no_commit.h"

#include "server/triage/track.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

/// The weight of a flake that has never been seen before.
double new_flake_weight(const Failure &failure) {
  switch (failure.kind) {
  case FailureKind::Sanitizer: // Races depend on scheduling; other reports mostly do not.
    return failure.sanitizer == "ThreadSanitizer" ? (failure.silent ? 50 : 10) : 1.5;
  case FailureKind::Timeout:
    return 30;
  case FailureKind::Crash:
    return may_strike_by_chance(failure) ? 2 : 0.5;
  case FailureKind::Test:
  case FailureKind::Unresolved:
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

/// What one failure of a new flake tells about its rate: about one build in fifteen.
constexpr Tally new_flake{0.5, 7};

/// How much more often than most the builder shows a new flake like this one.
double proneness(const Failure &failure, const FlakeCounts &counts) {
  constexpr double assumed_flakes = 2;
  constexpr double usual_builds_per_flake = 50;
  const double expected = assumed_flakes + counts.builds / usual_builds_per_flake;
  // One race can end many tests in the same way. Few breaks would look just like it.
  const double kin = has_own_symptom(failure) ? 100 : 3;
  return (assumed_flakes + counts.flakes + kin * counts.kin) / expected;
}

double flake_weight(const Case &facts) {
  // An ordinary commit causes any one given signature about once in this many times.
  constexpr double commits_per_signature = 5000;
  constexpr double assumed_passes = 10;
  constexpr double just_began = 0.1; // A machine grew slower, say, so its past tells nothing.
  const Failure &failure = facts.clues.failure;
  const Pattern &pattern = facts.pattern;
  const double first = new_flake_weight(failure) * proneness(failure, facts.fleet.flakes);
  if (facts.spell)
    return first * chance_all_along(*facts.spell, new_flake);
  const Tally streak{static_cast<double>(pattern.failing_builds)};
  const Tally rest{streak.failures - 1};
  const double as_new =
      just_began * chance_after(new_flake, rest) +
      (1 - just_began) *
          chance_after({new_flake.failures, new_flake.passes + pattern.passes_before}, rest);
  const auto as_known = [&](int failures, int passes) {
    return chance_after(
        {std::max(failures, facts.rulings.flaky_before ? 2 : 0) * 1.0, passes + assumed_passes},
        streak);
  };
  return first * as_new + commits_per_signature *
                              (as_known(pattern.other_failures, pattern.passes_between) +
                               as_known(pattern.own_failures, pattern.own_passes)) /
                              2;
}

double outside_weight(const Case &facts) {
  const Pattern &pattern = facts.pattern;
  if (!pattern.stale_worker.empty())
    return 1e5;
  if (outside_may_have_moved(facts) ||
      is_opaque(facts.clues.failure)) // An outage hits many builders at once, too.
    return 1;
  if (may_be_the_builders(facts))
    return 1;
  if (pattern.failing_builders > 1 || pattern.failing_workers > 1)
    return 0.002;
  return pattern.lone_worker ? 0.15 : 0.01;
}

constexpr double needs_a_configuration = 0.3; ///< The share of breaks that only some builders show.

/// The chance that a commit's break spares the builders that passed. A flake spares them anyway.
double chance_to_spare(const Case &facts) {
  constexpr double least = 0.05;
  const int witnesses = std::max(facts.fleet.witnesses, facts.pattern.spared_lanes);
  if (witnesses == 0)
    return 1;
  if (facts.clues.failure.test.empty()) // Builders' compilers always differ.
    return needs_a_configuration;
  return std::max(least, needs_a_configuration * 2 / (witnesses + 1));
}

/// A streak may be the first strikes of a test that a commit before the last pass made flaky. That
/// is told from an old flake only after a long run of passes, or where the log points at one.
double earlier_commit_weight(const Case &facts) {
  constexpr double long_run = 50;
  constexpr double commits_per_pass = 2;
  if (facts.spell || facts.clues.failure.test.empty())
    return 0;
  double weight = 0;
  for (const auto [rate, prior] : rates_after)
    weight += prior * chance_at(rate, {facts.pattern.failing_builds - 1.0, 1});
  return weight * (facts.earlier_evidence +
                   commits_per_pass * std::min(1.0, facts.pattern.passes_before / long_run));
}

} // namespace

bool outside_may_have_moved(const Case &facts) {
  // LLVM's whole-program tests live in a repository of that name.
  return facts.pattern.outside_changed ||
         (!facts.pattern.outside_known && has(facts.clues.failure.test, "test-suite ::"));
}

bool may_be_the_builders(const Case &facts) {
  return facts.unattended && facts.pattern.failing_builders == 1 &&
         (facts.fleet.reconfigured || points_at_host(facts.clues.failure));
}

NoCommit weigh_no_commit(const Case &facts) {
  constexpr double repaired = 0.1; // The chance that somebody mended the machine just then.
  const double spared = chance_to_spare(facts);
  NoCommit none{flake_weight(facts) / spared + earlier_commit_weight(facts), outside_weight(facts)};
  // Nothing but its own state explains one builder among several peers that pass.
  constexpr int several = 3;
  constexpr double by_unknown_difference = 0.04;
  if (facts.pattern.failing_builders == 1)
    none.outside /= facts.fleet.set_apart ? needs_a_configuration
                    : facts.fleet.witnesses >= several && !facts.clues.failure.test.empty()
                        ? by_unknown_difference
                        : spared;
  if (facts.recovery)
    none.outside *= repaired;
  if (facts.spell) { // A machine can turn flaky at any point.
    double onsets = 0;
    for (const Candidate &candidate : facts.range)
      onsets += chance_from(*facts.spell, candidate.commit.position);
    none.outside *= onsets;
  }
  return none;
}

} // namespace culprit
