#include "server/triage/conclusion.h"

#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

Conclusion blame_nobody(const Case &facts, const NoCommit &none) {
  const Pattern &pattern = facts.pattern;
  if (!pattern.stale_worker.empty())
    return {Cause::Infra, fmt::format("Only the worker {} fails, while its siblings pass.",
                                      code_span(pattern.stale_worker))};
  if (none.flake > none.outside && pattern.other_failures > 0)
    return {Cause::Flaky,
            fmt::format("It comes and goes: {} and {} between them, which no commit explains.",
                        count_of(pattern.other_failures + pattern.failing_builds, "failure"),
                        count_of(pattern.passes_between, "passing build"))};
  if (none.flake > none.outside && facts.rulings.flaky_before)
    return {Cause::Flaky, "A person marked this failure as a flake before."};
  if (none.flake > none.outside && facts.fleet.flakes.kin > 0 &&
      has_own_symptom(facts.clues.failure))
    return {Cause::Flaky, "Other tests on this builder have come and gone in the same way."};
  if (none.flake > none.outside && facts.recovery)
    return {Cause::Flaky, "It passed again, and no commit looks like its cause or its fix."};
  return {Cause::Unrelated, "No commit in the range is a plausible cause."};
}

/// All that a builder flakes in is new while it has hardly any past, so two failures are few.
bool is_too_young(const Case &facts) {
  constexpr int short_past = 10;
  const Pattern &pattern = facts.pattern;
  return facts.fleet.has_others && !facts.clues.failure.test.empty() &&
         pattern.failing_builders == 1 && pattern.failing_builds == 2 &&
         pattern.passes_before < short_past;
}

std::string what_is_awaited(const Case &facts, double leader, bool ruled_out) {
  if (!facts.open_range.empty())
    return facts.open_range;
  if (facts.spell)
    return "It has come and gone since a long run of passes, so a commit seems to have made it "
           "flaky. A bisection with repeated runs would tell which.";
  if (facts.pattern.failing_before)
    return "Another builder has been failing in the same way since before this range.";
  if (facts.start_doubted)
    return "The last build without the failure did not run the test, so the break may be older "
           "than the range.";
  if (facts.recovery)
    return "It passes again, and no one commit clearly caused it.";
  if (is_opaque(facts.clues.failure))
    return "The log names no test, file or target, so the cause may well be an outage.";
  if (facts.pattern.outside_changed)
    return "Another repository's checkout changed in the same range. A builder without that "
           "change, or a bisection, would tell.";
  if (outside_may_have_moved(facts))
    return "The test lives in another repository, which may have changed too. A bisection would "
           "tell.";
  if (may_be_the_builders(facts))
    return facts.fleet.reconfigured ? "The builder's CMake options changed in the same range. "
                                      "Another builder, or a bisection, would tell."
                                    : "It looks like a change to the builder's host. Another "
                                      "builder, or a bisection, would tell.";
  if (ruled_out)
    return "The likeliest commit is no plausible cause by itself. A bisection would tell.";
  if (facts.pattern.lone_worker)
    return "Only one of the builder's workers has shown it. A build on another would tell.";
  if (facts.pattern.failing_builds == 1 && (leader >= likely || facts.range.size() == 1))
    return "One failing build is not enough to blame a commit on this evidence. A second would "
           "tell a break from a flake.";
  if (is_too_young(facts) && leader >= likely)
    return "The builder has too short a past to tell a break from a flake. A third failing build, "
           "or another builder, would tell.";
  if (facts.earlier_evidence > 0)
    return "The log points at a commit from just before the range, which may have made the test "
           "flaky. More builds would tell.";
  if (facts.fleet.witnesses > 0 && !facts.fleet.set_apart && facts.pattern.failing_builders == 1 &&
      facts.range.size() == 1)
    return "Other builders pass, and no known configuration sets this one apart, so its own state "
           "may be at fault. A clean build or a bisection would tell.";
  if (facts.range.size() == 1)
    return "The one commit in the range is not yet likelier than a flake by enough. More failing "
           "builds would tell.";
  return "No one commit stands out. Builds of commits inside the range would narrow it.";
}

bool may_blame(const Case &facts, const Weighed &leader, const Shares &shares) {
  const Pattern &pattern = facts.pattern;
  if (shares.leader < sure_enough || !facts.open_range.empty() || pattern.failing_before ||
      leader.evidence.against || !leader.candidate->changes->known)
    return false;
  if (facts.clues.failure.kind == FailureKind::Configure && !leader.evidence.strong &&
      std::ranges::none_of(leader.candidate->changes->files, [](const FileChange &file) {
        return is_build_file(file.path) || file.status != FileStatus::Modified;
      }))
    return false;
  return leader.evidence.strong ||
         (!may_be_the_builders(facts) && pattern.failing_builds > 1 &&
          !outside_may_have_moved(facts) && !pattern.lone_worker && !facts.start_doubted &&
          !is_opaque(facts.clues.failure) && !is_too_young(facts));
}

} // namespace

Conclusion blame_the_machine() {
  return {Cause::Infra, "The log shows a fault of the machine or its network."};
}

Shares share_out(const Case &facts, const std::vector<Weighed> &ranked, NoCommit &none) {
  constexpr double unseen_commits = 10; // The weight of all that lies before an open range.
  double commits = facts.open_range.empty() && !facts.start_doubted ? 0 : unseen_commits;
  for (const Weighed &weighed : ranked)
    commits += weighed.weight();
  // Where the builds speak against the leader, a cause that is not in sight is as likely.
  if (facts.unattended && !ranked.empty() &&
      (ranked.front().evidence.against || facts.pattern.failing_before ||
       !facts.open_range.empty()))
    commits += ranked.front().weight();
  if (facts.clues.failure.kind == FailureKind::Infra)
    none = {.outside = std::max(commits, 1.0) * machine_fault / (1 - machine_fault)};
  // The chance of a long streak is too small for a double.
  const double neither = std::max(none.flake + none.outside, std::numeric_limits<double>::min());
  Shares shares{.total = commits + neither, .none = neither / (commits + neither)};
  if (!ranked.empty())
    shares.leader = ranked.front().weight() / shares.total;
  return shares;
}

Conclusion conclude(const Case &facts, const Weighed *leader, const Shares &shares,
                    const NoCommit &none) {
  const Pattern &pattern = facts.pattern;
  if (facts.clues.failure.kind == FailureKind::Infra)
    return blame_the_machine();
  // A commit from before the range is weighed with the flakes, but is no reason to clear all.
  if (shares.none >= sure_enough && (facts.earlier_evidence == 0 || pattern.other_failures > 0))
    return blame_nobody(facts, none);
  if (!leader || !may_blame(facts, *leader, shares))
    return {Cause::Unknown,
            what_is_awaited(facts, shares.leader, leader && leader->evidence.against)};
  const std::string failures = fmt::format("{} on {}", count_of(pattern.failing_builds, "build"),
                                           count_of(pattern.failing_builders, "builder"));
  if (facts.spell)
    return {Cause::Regression,
            fmt::format("The commit made it flaky: it failed in {}, and never before.", failures)};
  return {Cause::Regression, fmt::format("It failed in {}, and began within a range of {}.",
                                         failures, count_of(std::ssize(facts.range), "commit"))};
}

std::optional<Conclusion> overrule(const Case &facts, std::vector<Weighed> &ranked,
                                   Shares &shares) {
  const bool confirmed =
      !ranked.empty() && ranked.front().candidate->commit.sha == facts.rulings.confirmed;
  if (!confirmed && !facts.rulings.flake)
    return std::nullopt;
  for (Weighed &weighed : ranked)
    weighed.history = 0;
  if (!confirmed) {
    shares = {.none = 1};
    return Conclusion{Cause::Flaky, "A person marked it as a flake."};
  }
  Evidence &evidence = ranked.front().evidence;
  evidence.weight = ranked.front().history = 1;
  evidence.strong = true;
  evidence.against = false;
  evidence.sentences.insert(evidence.sentences.begin(), "A person confirmed it.");
  shares = {.leader = 1};
  return Conclusion{Cause::Regression, "A person confirmed the commit."};
}

} // namespace culprit
