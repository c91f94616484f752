#include "server/triage/judge.h"

#include "server/triage/advice.h"
#include "server/triage/areas.h"
#include "server/triage/links.h"
#include "server/triage/no_commit.h"
#include "server/triage/suspects.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr size_t most_suspects = 10;
constexpr double machine_fault = 0.99; ///< The probability that a log which says so is right.

struct Decision {
  Cause cause = Cause::Unknown;
  std::string reason;
};

Decision blame_the_machine() {
  return {Cause::Infra, "The log shows a fault of the machine or its network."};
}

Decision blame_nobody(const Case &facts, const NoCommit &none) {
  const Pattern &pattern = facts.pattern;
  if (!pattern.stale_worker.empty())
    return {Cause::Infra, fmt::format("Only the worker {} fails, while its siblings pass.",
                                      code_span(pattern.stale_worker))};
  if (none.flake > none.outside && pattern.other_failures > 0)
    return {Cause::Flaky,
            fmt::format("It comes and goes: {} and {} between them, which no commit explains.",
                        count_of(pattern.other_failures + pattern.failing_builds, "failure"),
                        count_of(pattern.passes_between, "passing build"))};
  if (none.flake > none.outside && facts.recovery)
    return {Cause::Flaky, "It passed again, and no commit looks like its cause or its fix."};
  return {Cause::Unrelated, "No commit in the range is a plausible cause."};
}

std::string what_is_awaited(const Case &facts, double leader) {
  if (!facts.open_range.empty())
    return facts.open_range;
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
  if (facts.pattern.lone_worker)
    return "Only one of the builder's workers has shown it. A build on another would tell.";
  if (facts.pattern.failing_builds == 1 && (leader >= likely || facts.range.size() == 1))
    return "One failing build is not enough to blame a commit on this evidence. A second would "
           "tell a break from a flake.";
  return "No one commit stands out. Builds of commits inside the range would narrow it.";
}

Decision decide(const Case &facts, const Weighed *leader, double leader_share, const NoCommit &none,
                double none_share) {
  const Pattern &pattern = facts.pattern;
  if (facts.clues.failure.kind == FailureKind::Infra)
    return blame_the_machine();
  if (none_share >= sure_enough)
    return blame_nobody(facts, none);
  const bool confirmed = pattern.failing_builds > 1 && !pattern.outside_changed &&
                         !facts.start_doubted && !is_opaque(facts.clues.failure);
  if (leader && leader_share >= sure_enough && facts.open_range.empty() &&
      !pattern.failing_before && !leader->evidence.against && leader->candidate->changes->known &&
      (leader->evidence.strong || confirmed))
    return {Cause::Regression, fmt::format("It failed in {} on {}, and began within a range of {}.",
                                           count_of(pattern.failing_builds, "build"),
                                           count_of(pattern.failing_builders, "builder"),
                                           count_of(std::ssize(facts.range), "commit"))};
  return {Cause::Unknown, what_is_awaited(facts, leader_share)};
}

Suspect describe(const Weighed &weighed, double probability) {
  const Commit &commit = weighed.candidate->commit;
  return {commit.sha,
          commit.pr,
          commit.title,
          commit.author,
          probability,
          area_names(weighed.candidate->touches),
          weighed.evidence.sentences,
          weighed.evidence.exhibit};
}

std::vector<Link> find_links(const Case &facts, const std::vector<Weighed> &ranked,
                             double leader_share, const Layout &layout) {
  std::vector<Link> links;
  if (facts.range.empty())
    return links;
  if (facts.open_range.empty())
    for (const Weighed &weighed : ranked)
      add_links(links, weighed.candidate->commit, weighed.candidate->touches,
                &weighed == ranked.data() && leader_share >= likely && !weighed.evidence.against
                    ? Relation::Suspect
                    : Relation::InRange);
  add_recent_links(links, facts.recent, areas_of_failure(layout.areas, facts.clues.failure),
                   facts.range.back().commit.time);
  return links;
}

} // namespace

Judgement judge(const Case &facts, const Layout &layout) {
  constexpr double unseen_commits = 10; // The weight of all that lies before an open range.
  const Failure &failure = facts.clues.failure;
  const std::vector<Weighed> ranked = weigh_range(facts, layout);
  NoCommit none = weigh_no_commit(failure, facts.pattern, facts.recovery.has_value());

  double commits = facts.open_range.empty() && !facts.start_doubted ? 0 : unseen_commits;
  for (const Weighed &weighed : ranked)
    commits += weighed.evidence.weight;
  if (failure.kind == FailureKind::Infra)
    none = {.outside = std::max(commits, 1.0) * machine_fault / (1 - machine_fault)};
  const double total = commits + none.flake + none.outside;
  const double none_share = (none.flake + none.outside) / total;
  const Weighed *leader = ranked.empty() ? nullptr : ranked.data();
  const double leader_share = leader ? leader->evidence.weight / total : 0;

  Decision decision = decide(facts, leader, leader_share, none, none_share);
  const bool blamed = decision.cause == Cause::Regression;
  Judgement judgement{
      .verdict = {.cause = decision.cause,
                  .confidence =
                      blamed || decision.cause == Cause::Unknown ? leader_share : none_share,
                  .reason = std::move(decision.reason),
                  .advice = advise(failure, decision.cause),
                  .good = facts.good,
                  .bad = facts.range.empty() ? facts.good : facts.range.back().commit.sha,
                  .range_size = facts.open_range.empty() ? std::ssize(facts.range) : 0,
                  .links = find_links(facts, ranked, leader_share, layout)},
      .no_commit = none_share,
      .strong = blamed && leader->evidence.strong};
  for (size_t i = 0; i < std::min(ranked.size(), most_suspects); ++i)
    judgement.verdict.suspects.push_back(describe(ranked[i], ranked[i].evidence.weight / total));
  if (blamed && leader->revert)
    judgement.revert = *leader->revert;
  judgement.relanded = blamed && leader->relanded;
  return judgement;
}

Explanation explanation_of(const Judgement &alone, const Case &facts) {
  constexpr int too_long_for_a_flake = 6;
  constexpr int unusual_for_a_flake = 3;
  if (alone.strong || alone.revert)
    return Explanation::Proven;
  const int builds = facts.pattern.failing_builds;
  const bool looks_fixed =
      facts.recovery && (alone.verdict.cause == Cause::Regression ||
                         (builds >= unusual_for_a_flake && alone.no_commit < likely));
  return looks_fixed || builds >= too_long_for_a_flake ? Explanation::Probable : Explanation::None;
}

Verdict judge_without_history(const Failure &failure, const std::string &why) {
  const bool infra = failure.kind == FailureKind::Infra;
  const Decision decision = infra ? blame_the_machine() : Decision{Cause::Unknown, why};
  return {.cause = decision.cause,
          .confidence = infra ? machine_fault : 0,
          .reason = decision.reason,
          .advice = advise(failure, decision.cause)};
}

Verdict overall_verdict(const std::vector<Verdict> &verdicts) {
  if (verdicts.empty())
    return {.reason = "The log shows no failure."};
  Verdict overall = *std::ranges::min_element(verdicts, [](const Verdict &a, const Verdict &b) {
    return outranks(a.cause, a.confidence, b.cause, b.confidence);
  });
  for (const Verdict &verdict : verdicts)
    merge_links(overall.links, verdict.links);
  return overall;
}

bool outranks(Cause a, double a_confidence, Cause b, double b_confidence) {
  return a != b ? a < b : a_confidence > b_confidence;
}

} // namespace culprit
