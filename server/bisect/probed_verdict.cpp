#include "server/bisect/probed_verdict.h"

#include "server/triage/advice.h"
#include "server/triage/areas.h"
#include "server/triage/suspects.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

bool may_count(const Case &facts, const ProbedRange &probed) {
  return probed.search.total().failures > 0 && facts.rulings.confirmed.empty() &&
         !facts.rulings.flake && !facts.range.empty();
}

/// Nothing for a commit outside the bisected range.
std::optional<int> point_of(const Commit &commit, const ProbedRange &probed) {
  const Position point = commit.position - probed.good;
  return point >= 1 && point <= probed.search.last() ? std::optional(static_cast<int>(point))
                                                     : std::nullopt;
}

/// An experiment outranks what the log suggests, just as a person's word does.
Judgement blame(Case facts, const Layout &layout, const Commit &commit, const Search &search) {
  const Answer answer = find_answer(search);
  facts.rulings.confirmed = commit.sha;
  Judgement judgement = judge(facts, layout);
  Verdict &verdict = judgement.verdict;
  Suspect &suspect = verdict.suspects.front();
  verdict.confidence = suspect.probability = answer.probability;
  verdict.reason = fmt::format("A bisection found the commit in {}.",
                               count_of(search.total().results(), "probe"));
  suspect.evidence.front() = "A bisection found it. " + describe_results(search, answer);
  return judgement;
}

Judgement blame_nobody(Judgement judgement, const Case &facts, const Search &search,
                       const Answer &answer) {
  const Cause cause = search.total().passes > 0 ? Cause::Flaky
                      : facts.start_doubted     ? Cause::Unknown
                                                : Cause::Unrelated;
  Verdict verdict = std::move(judgement.verdict);
  verdict.cause = cause;
  verdict.confidence = cause == Cause::Unknown ? 0 : answer.probability;
  verdict.reason = "The range was bisected. " + describe_results(search, answer);
  verdict.advice = advise(facts.clues.failure, cause);
  return {.verdict = std::move(verdict), .no_commit = answer.probability};
}

void rank_suspects(Verdict &verdict, const Case &facts, const Layout &layout,
                   const ProbedRange &probed) {
  const std::vector<double> commits =
      commit_probabilities(probed.search, find_posterior(probed.search));
  const size_t listed = verdict.suspects.size();
  verdict.suspects.clear();
  for (Weighed &weighed : weigh_range(facts, layout)) {
    const Commit &commit = weighed.candidate->commit;
    const std::optional<int> point = point_of(commit, probed);
    const bool possible = point && !contains(facts.rulings.rejected, commit.sha);
    verdict.suspects.push_back({commit.sha, commit.pr, commit.title, commit.author,
                                possible ? commits[*point] : 0,
                                area_names(weighed.candidate->touches),
                                std::move(weighed.evidence.sentences), weighed.evidence.exhibit});
  }
  std::ranges::stable_sort(verdict.suspects, std::greater(), &Suspect::probability);
  verdict.suspects.resize(std::min(listed, verdict.suspects.size()));
}

} // namespace

std::vector<double> prior_of(const Case &facts, const Layout &layout, const ProbedRange &probed) {
  std::vector<double> weights(probed.search.last());
  for (const Weighed &weighed : weigh_range(facts, layout))
    if (const std::optional<int> point = point_of(weighed.candidate->commit, probed))
      weights[*point - 1] = weighed.weight();
  return prior_from_weights(weights);
}

std::optional<Position> bisected_commit(const Case &facts, const ProbedRange &probed) {
  if (!may_count(facts, probed))
    return std::nullopt;
  const Answer answer = find_answer(probed.search);
  const Position position = probed.good + answer.first;
  if (answer.kind != AnswerKind::Commit || position > facts.range.back().commit.position)
    return std::nullopt;
  return position;
}

Judgement judge_with_probes(Case facts, const Layout &layout, const ProbedRange &probed,
                            Judgement of_fleet) {
  constexpr double cleared = 0.01;
  if (!may_count(facts, probed))
    return of_fleet;
  if (const std::optional<Position> position = bisected_commit(facts, probed)) {
    const Commit commit = facts.range.at(*position - facts.range.front().commit.position).commit;
    if (!contains(facts.rulings.rejected, commit.sha))
      return blame(std::move(facts), layout, commit, probed.search);
  }

  const Search &search = probed.search;
  const Answer answer = find_answer(search);
  const Cause cause = of_fleet.verdict.cause;
  // A runner that fails whatever it builds may be stale, so it clears nobody.
  if (answer.kind == AnswerKind::Contradiction || cause == Cause::Infra ||
      (cause == Cause::Regression && search.total().passes == 0))
    return of_fleet;
  Judgement judgement{.verdict = of_fleet.verdict, .no_commit = of_fleet.no_commit};
  Verdict &verdict = judgement.verdict;
  rank_suspects(verdict, facts, layout, probed);
  if (cause == Cause::Regression) {
    const auto blamed = std::ranges::find(
        verdict.suspects, of_fleet.verdict.suspects.front().commit, &Suspect::commit);
    if (blamed != verdict.suspects.end() && blamed->probability >= cleared)
      return of_fleet;
    verdict.exposed = false;
    verdict.conflict.reset();
    for (Link &link : verdict.links)
      link.relation = link.relation == Relation::Suspect ? Relation::InRange : link.relation;
  }
  if (answer.kind == AnswerKind::NoCommit)
    return blame_nobody(std::move(judgement), facts, search, answer);
  if (cause != Cause::Regression && cause != Cause::Unknown)
    return of_fleet;
  verdict.cause = Cause::Unknown;
  verdict.confidence = verdict.suspects.front().probability;
  verdict.advice = advise(facts.clues.failure, Cause::Unknown);
  verdict.reason =
      answer.kind == AnswerKind::Skipped
          ? fmt::format("A bisection narrowed it to {}, among which its probes were skipped.",
                        count_of(answer.last - answer.first + 1, "commit"))
      : bisected_commit(facts, probed)
          ? "A bisection found a commit, but a person has ruled it out."
          : fmt::format("A bisection has had {}, which do not settle it.",
                        count_of(search.total().results(), "result"));
  if (cause == Cause::Unknown) { // What ended the failure is still the fleet's to say.
    of_fleet.verdict = std::move(verdict);
    return of_fleet;
  }
  return judgement;
}

} // namespace culprit
