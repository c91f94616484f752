#include "server/bisect/reading.h"

#include "parsers/signature.h"
#include "server/triage/episodes.h"
#include "server/triage/track.h"

namespace culprit {
namespace {

/// lit without -v, and people, name a failed test and no more.
bool is_bare_name(const Failure &failure) { return !failure.test.empty() && failure.cause.empty(); }

bool is_same(const Failure &a, const Failure &b) {
  if (a.signature == b.signature)
    return true;
  if (!a.test.empty() && !b.test.empty())
    return (is_bare_name(a) || is_bare_name(b)) &&
           parsing::portable_test(a.test) == parsing::portable_test(b.test);
  // A test's RUN line, run without lit, fails in the same way under no name.
  return a.test.empty() != b.test.empty() && a.kind == b.kind && !a.cause.empty() &&
         a.cause == b.cause;
}

/// "ninja: build stopped" and its like follow any failure.
bool says_nothing(const Failure &failure) {
  return failure.kind == FailureKind::Test && is_opaque(failure);
}

} // namespace

ProbeResult result_of_status(int status) {
  return status == 0             ? ProbeResult::Good
         : status == skip_status ? ProbeResult::Skip
                                 : ProbeResult::Bad;
}

bool failed_otherwise(const std::vector<Failure> &wanted, const std::vector<Failure> &seen) {
  if (std::ranges::all_of(wanted, says_nothing) || std::ranges::all_of(seen, says_nothing))
    return false;
  return std::ranges::find_first_of(seen, wanted, is_same) == seen.end();
}

std::vector<ProbeResult> results_of(const std::vector<ProbeRun> &probes, bool is_test) {
  int lit_runs_needed = 0;
  for (const ProbeRun &probe : probes)
    if (probe.showed)
      lit_runs_needed = std::max(lit_runs_needed, probe.run.finished_lit_runs + (is_test ? 0 : 1));
  std::vector<ProbeResult> results;
  results.reserve(probes.size());
  for (const ProbeRun &probe : probes) {
    const Outcome other =
        outcome_without_failure(probe.run, lit_runs_needed, probe.same_test_failed);
    results.push_back(probe.showed               ? ProbeResult::Bad
                      : other == Outcome::Passed ? ProbeResult::Good
                                                 : ProbeResult::Skip);
  }
  return results;
}

} // namespace culprit
