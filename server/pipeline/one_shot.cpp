#include "server/pipeline/one_shot.h"

#include "server/pipeline/candidates.h"
#include "server/triage/areas.h"
#include "server/triage/judge.h"
#include "server/triage/links.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

#include <fmt/core.h>

namespace culprit {
namespace {

struct Range {
  std::string good;
  std::vector<Commit> commits; ///< Oldest first.
};

Range load_range(const Repository &repository, const RangeRequest &request, Position longest) {
  const std::string bad = repository.resolve(request.bad);
  if (!request.good)
    return {repository.first_parent(bad).value_or(""), {repository.commit(bad)}};
  Range range{repository.resolve(*request.good)};
  if (range.good == bad)
    throw GitError("the good and the bad revision are the same commit, so the range is empty");
  for (std::string sha = bad; sha != range.good;) {
    range.commits.push_back(repository.commit(sha));
    const std::optional<std::string> parent = repository.first_parent(sha);
    if (!parent && !repository.is_root(sha))
      throw GitError(fmt::format("the clone's history ends at {}, before it reaches '{}'; deepen "
                                 "it with 'git fetch --unshallow'",
                                 short_sha(sha), *request.good));
    if (!parent || std::ssize(range.commits) > longest)
      throw GitError(fmt::format("'{}' is not among the {}first-parent ancestors of '{}'; the good "
                                 "revision must be the older one, on the same branch",
                                 *request.good, parent ? fmt::format("nearest {} ", longest) : "",
                                 request.bad));
    sha = *parent;
  }
  std::ranges::reverse(range.commits);
  for (Position position = 0; Commit &commit : range.commits)
    commit.position = position++;
  return range;
}

/// `bad` and the commits that landed lately before it, newest first.
std::vector<Commit> load_recent(const Repository &repository, const Commit &bad) {
  std::vector<Commit> commits = {bad};
  while (std::ssize(commits) < recent_commits && commits.back().time >= bad.time - recent_seconds)
    if (const std::optional<std::string> parent = repository.first_parent(commits.back().sha))
      commits.push_back(repository.commit(*parent));
    else
      break;
  return commits;
}

std::vector<AreaCommit> find_area_commits(const Repository &repository, Candidates &candidates,
                                          const std::vector<Commit> &commits) {
  std::vector<AreaCommit> found;
  for (const Commit &commit : commits)
    if (commit.pr)
      for (AreaTouch &touch : candidates.load(repository, commit).touches)
        found.push_back({commit, std::move(touch)});
  return found;
}

/// A pasted mail is about a PR. If that PR has not landed, it is context for the areas that its
/// title names, and never a suspect.
void link_reported_pr(Triage &triage, const Repository &repository, const Range &range,
                      const Layout &layout) {
  const std::optional<Report> &report = triage.log.report;
  if (!report || !report->pr)
    return;
  const std::vector<AreaTouch> mentions = find_mentions(layout.areas, report->title);
  if (mentions.empty())
    return;
  const auto has_pr = [&](const std::vector<Commit> &commits) {
    return std::ranges::find(commits, report->pr, &Commit::pr) != commits.end();
  };
  Relation relation = Relation::InRange;
  if (!has_pr(range.commits)) // Only a merged PR gets a builder's report.
    relation = !report->builder.empty() || has_pr(load_recent(repository, range.commits.back()))
                   ? Relation::Recent
                   : Relation::Open;
  add_links(triage.overall.links, {.title = report->title, .pr = report->pr}, mentions, relation);
}

} // namespace

Triage triage_log(ParsedLog log, const Repository &repository, const RangeRequest &request,
                  const Layout &layout, Position longest) {
  const Range range = load_range(repository, request, longest);
  Triage triage{std::move(log)};
  const std::vector<Failure> &failures = triage.log.failures;
  const std::optional<Report> &report = triage.log.report;
  const std::string context = report ? report->builder + " " + report->step : "";

  Candidates candidates(layout);
  Case facts{.good = range.good, .last_fail = range.commits.back().position};
  std::ranges::copy_if(range.commits, std::back_inserter(facts.undoings),
                       [](const Commit &commit) { return commit.undo.has_value(); });
  if (std::ranges::any_of(failures, [&](const Failure &failure) {
        return !areas_of_failure(layout.areas, failure).empty();
      }))
    facts.recent =
        find_area_commits(repository, candidates, load_recent(repository, range.commits.back()));
  std::map<std::string, int> crowds;
  for (const Failure &failure : failures)
    ++crowds[symptom_of(failure)];
  const auto judge_failure = [&](const Failure &failure) {
    facts.clues = find_clues(failure, context, layout);
    facts.clues.crowd = crowds[symptom_of(failure)];
    facts.range = candidates.load(repository, range.commits, facts.clues);
    return judge(facts, layout);
  };

  std::vector<Companion> companions;
  for (const Failure &failure : failures) {
    Judgement judgement = judge_failure(failure);
    if (judgement.strong)
      add_once(companions, companion_of(judgement.verdict.suspects.front().commit, failure));
    triage.verdicts.push_back(std::move(judgement.verdict));
  }
  facts.companions = std::move(companions);
  for (size_t i = 0; i < failures.size() && !facts.companions.empty(); ++i)
    if (triage.verdicts[i].cause == Cause::Unknown)
      triage.verdicts[i] = judge_failure(failures[i]).verdict;

  triage.overall = overall_verdict(triage.verdicts);
  link_reported_pr(triage, repository, range, layout);
  return triage;
}

void to_json(Json &out, const Triage &triage) {
  out = triage.log;
  for (size_t i = 0; i < triage.verdicts.size(); ++i)
    out["failures"][i]["verdict"] = triage.verdicts[i];
  out["verdict"] = triage.overall;
}

} // namespace culprit
