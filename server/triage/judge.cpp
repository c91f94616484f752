#include "server/triage/judge.h"

#include "server/triage/advice.h"
#include "server/triage/areas.h"
#include "server/triage/links.h"
#include "server/triage/no_commit.h"
#include "server/triage/reach.h"
#include "server/triage/reverts.h"
#include "server/triage/suspects.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <ranges>

namespace culprit {
namespace {

constexpr size_t most_suspects = 10;
constexpr double machine_fault = 0.99; ///< The probability that a log which says so is right.

struct Conclusion {
  Cause cause = Cause::Unknown;
  std::string reason;
};

Conclusion blame_the_machine() {
  return {Cause::Infra, "The log shows a fault of the machine or its network."};
}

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

std::string what_is_awaited(const Case &facts, double leader) {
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
  if (facts.pattern.lone_worker)
    return "Only one of the builder's workers has shown it. A build on another would tell.";
  if (facts.pattern.failing_builds == 1 && (leader >= likely || facts.range.size() == 1))
    return "One failing build is not enough to blame a commit on this evidence. A second would "
           "tell a break from a flake.";
  return "No one commit stands out. Builds of commits inside the range would narrow it.";
}

/// The probabilities of the explanations.
struct Shares {
  double total = 1; ///< Of the weights.
  double leader = 0, none = 0;
};

Shares share_out(const Case &facts, const std::vector<Weighed> &ranked, NoCommit &none) {
  constexpr double unseen_commits = 10; // The weight of all that lies before an open range.
  double commits = facts.open_range.empty() && !facts.start_doubted ? 0 : unseen_commits;
  for (const Weighed &weighed : ranked)
    commits += weighed.weight();
  if (facts.clues.failure.kind == FailureKind::Infra)
    none = {.outside = std::max(commits, 1.0) * machine_fault / (1 - machine_fault)};
  // A long spell's chances are too small for a double.
  const double neither = std::max(none.flake + none.outside, std::numeric_limits<double>::min());
  Shares shares{.total = commits + neither, .none = neither / (commits + neither)};
  if (!ranked.empty())
    shares.leader = ranked.front().weight() / shares.total;
  return shares;
}

bool may_blame(const Case &facts, const Weighed &leader, const Shares &shares) {
  const Pattern &pattern = facts.pattern;
  if (shares.leader < sure_enough || !facts.open_range.empty() || pattern.failing_before ||
      leader.evidence.against || !leader.candidate->changes->known)
    return false;
  return leader.evidence.strong ||
         (pattern.failing_builds > 1 && !outside_may_have_moved(facts) && !pattern.lone_worker &&
          !facts.start_doubted && !is_opaque(facts.clues.failure));
}

Conclusion conclude(const Case &facts, const Weighed *leader, const Shares &shares,
                    const NoCommit &none) {
  const Pattern &pattern = facts.pattern;
  if (facts.clues.failure.kind == FailureKind::Infra)
    return blame_the_machine();
  if (shares.none >= sure_enough)
    return blame_nobody(facts, none);
  if (!leader || !may_blame(facts, *leader, shares))
    return {Cause::Unknown, what_is_awaited(facts, shares.leader)};
  const std::string failures = fmt::format("{} on {}", count_of(pattern.failing_builds, "build"),
                                           count_of(pattern.failing_builders, "builder"));
  if (facts.spell)
    return {Cause::Regression,
            fmt::format("The commit made it flaky: it failed in {}, and never before.", failures)};
  return {Cause::Regression, fmt::format("It failed in {}, and began within a range of {}.",
                                         failures, count_of(std::ssize(facts.range), "commit"))};
}

/// What a person has decided, if anything. It changes `shares` to match.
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

/// Sets the judgement's fix to the one commit before the recovery that stands out.
void find_fix(Judgement &judgement, const Case &facts, const Weighed *blamed,
              const Layout &layout) {
  std::vector<const Commit *> named, related, plausible;
  for (const Candidate &candidate : facts.recovery->commits) {
    if (blamed && blamed->fix && blamed->fix->sha == candidate.commit.sha)
      named.push_back(&candidate.commit);
    for (const FileChange &file : candidate.changes->files) {
      if (reach_of(file, facts.clues, layout).against)
        continue;
      add_once(plausible, &candidate.commit);
      if (is_failing_test(file.path, facts.clues, layout) ||
          (blamed &&
           std::ranges::count(blamed->candidate->changes->files, file.path, &FileChange::path) > 0))
        add_once(related, &candidate.commit);
    }
  }
  const std::vector<const Commit *> &best = !named.empty()     ? named
                                            : !related.empty() ? related
                                                               : plausible;
  if (best.size() == 1)
    judgement.fix = *best.front();
  judgement.fix_related = !named.empty() || !related.empty();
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
  const Failure &failure = facts.clues.failure;
  std::vector<Weighed> ranked = weigh_range(facts, layout);
  const Weighed *leader = ranked.empty() ? nullptr : ranked.data();
  NoCommit none = weigh_no_commit(facts);
  Shares shares = share_out(facts, ranked, none);
  std::optional<Conclusion> conclusion = overrule(facts, ranked, shares);
  if (!conclusion)
    conclusion = conclude(facts, leader, shares, none);

  const Cause cause = conclusion->cause;
  const Weighed *blamed = cause == Cause::Regression ? leader : nullptr;
  Judgement judgement{
      .verdict = {.cause = cause,
                  .confidence = blamed || cause == Cause::Unknown ? shares.leader : shares.none,
                  .reason = std::move(conclusion->reason),
                  .advice = advise(failure, cause),
                  .good = facts.good,
                  .bad = facts.range.empty() ? facts.good : facts.range.back().commit.sha,
                  .range_size = facts.open_range.empty() ? std::ssize(facts.range) : 0,
                  .links = find_links(facts, ranked, shares.leader, layout)},
      .no_commit = shares.none};
  for (size_t i = 0; i < std::min(ranked.size(), most_suspects); ++i)
    judgement.verdict.suspects.push_back(describe(ranked[i], ranked[i].weight() / shares.total));
  for (const Weighed &weighed : ranked)
    if (weighed.reland && (&weighed == blamed || weighed.ended_with_revert))
      judgement.relapses[weighed.reland->sha] = cite(weighed.candidate->commit);
  if (blamed) {
    const auto copy = [](const Commit *commit) {
      return commit ? std::optional(*commit) : std::nullopt;
    };
    judgement.strong = blamed->evidence.strong;
    judgement.revert = copy(blamed->revert);
    judgement.reland = copy(blamed->reland);
    judgement.fix = facts.spell ? copy(blamed->fix) : std::nullopt;
    judgement.fix_related = judgement.fix.has_value();
    judgement.verdict.exposed = blamed->evidence.only_tests;
    judgement.verdict.conflict = copy(blamed->conflict);
  }
  if (facts.recovery && (blamed || cause == Cause::Unknown))
    find_fix(judgement, facts, blamed, layout);
  return judgement;
}

std::optional<Commit> find_conflict(const Case &facts, const std::string &blamed,
                                    const std::vector<Candidate> &earlier, const Layout &layout) {
  const auto weigh_alone = [&](const Candidate &candidate) {
    return weigh_commits({candidate}, facts.clues, layout, no_end).front();
  };
  const Evidence own = weigh_alone(*std::ranges::find_if(
      facts.range, [&](const Candidate &c) { return c.commit.sha == blamed; }));
  for (const Candidate &candidate : std::views::reverse(earlier))
    if (are_in_conflict(own, weigh_alone(candidate)))
      return candidate.commit;
  return std::nullopt;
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
  const Conclusion conclusion = infra ? blame_the_machine() : Conclusion{Cause::Unknown, why};
  return {.cause = conclusion.cause,
          .confidence = infra ? machine_fault : 0,
          .reason = conclusion.reason,
          .advice = advise(failure, conclusion.cause)};
}

bool outranks(Cause a, double a_confidence, Cause b, double b_confidence) {
  return a != b ? a < b : a_confidence > b_confidence;
}

} // namespace culprit
