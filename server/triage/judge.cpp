#include "server/triage/judge.h"

#include "server/triage/advice.h"
#include "server/triage/areas.h"
#include "server/triage/links.h"
#include "server/triage/reach.h"
#include "server/triage/reverts.h"
#include "server/triage/tempering.h"

#include <ranges>

namespace culprit {
namespace {

constexpr size_t most_suspects = 10;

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
    judgement.proven = judgement.strong && (blamed->specific() || facts.clues.crowd == 1 ||
                                            failure.kind != FailureKind::FileCheck);
    judgement.specific = blamed->specific();
    judgement.on_stack = is_on_stack(blamed->evidence);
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
  // New code that is at odds with an older change was written without it. But a change that breaks
  // an older test may just not have run it, unless that test is very new.
  constexpr size_t very_new = 5;
  const bool uses_stale = own.wrote_site || (is_build_error(facts.clues.failure) && own.exhibit &&
                                             own.exhibit->line.added);
  for (const Candidate &candidate :
       std::views::reverse(earlier) | std::views::take(uses_stale ? earlier.size() : very_new))
    if (candidate.commit.position > 0 &&
        are_in_conflict(own, weigh_alone(candidate), facts.clues.failure))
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
