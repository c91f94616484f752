#include "server/pipeline/one_shot.h"

#include "server/pipeline/candidates.h"
#include "server/triage/areas.h"
#include "server/triage/judge.h"
#include "server/triage/links.h"
#include "server/triage/paths.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

namespace culprit {
namespace {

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
  if (!report || !report->pr || range.commits.empty())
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

/// True of text in which no failure was recognised, unless it is a mail about something else.
bool may_hide_a_failure(const ParsedLog &log) {
  return !log.remainder.empty() && (!log.report || !log.report->builder.empty());
}

/// Keeps the ranking, but makes no claim.
void withhold(Verdict &verdict, std::string why) {
  verdict.cause = Cause::Unknown;
  verdict.confidence = verdict.suspects.empty() ? 0 : verdict.suspects.front().probability;
  verdict.reason = std::move(why);
  verdict.advice.clear();
  verdict.remedy = {};
  verdict.conflict.reset();
  verdict.exposed = false;
}

/// One verdict per item of `all`.
std::vector<Verdict> judge_each(const std::vector<Clues> &all, const Repository &repository,
                                const Range &range, const Layout &layout) {
  std::vector<Verdict> verdicts;
  if (range.commits.empty()) {
    for (const Clues &clues : all)
      verdicts.push_back(judge_without_history(clues.failure, range.doubt));
    return verdicts;
  }
  Candidates candidates(layout);
  Case facts;
  facts.good = range.good;
  facts.open_range = range.doubt;
  facts.last_fail = range.commits.back().position;
  std::ranges::copy_if(range.commits, std::back_inserter(facts.undoings),
                       [](const Commit &commit) { return commit.undo.has_value(); });
  if (std::ranges::any_of(all, [&](const Clues &clues) {
        return !areas_of_failure(layout.areas, clues.failure).empty();
      }))
    facts.recent =
        find_area_commits(repository, candidates, load_recent(repository, range.commits.back()));
  const auto judge_failure = [&](const Clues &clues) {
    facts.clues = clues;
    facts.range = candidates.load(repository, range.commits, clues);
    return judge(facts, layout);
  };

  std::vector<Companion> companions;
  for (const Clues &clues : all) {
    Judgement judgement = judge_failure(clues);
    if (judgement.proven)
      add_once(companions, companion_of(judgement.verdict.suspects.front().commit, clues.failure));
    verdicts.push_back(std::move(judgement.verdict));
  }
  facts.companions = std::move(companions);
  for (size_t i = 0; i < all.size(); ++i) {
    if (verdicts[i].cause == Cause::Unknown && !facts.companions.empty())
      verdicts[i] = judge_failure(all[i]).verdict;
    if (!range.doubt.empty() && verdicts[i].cause != Cause::Unknown &&
        verdicts[i].cause != Cause::Infra)
      withhold(verdicts[i], range.doubt);
  }
  return verdicts;
}

} // namespace

std::vector<Clues> clues_of(const ParsedLog &log, const Layout &layout) {
  const std::string context = log.report ? log.report->builder + " " + log.report->step : "";
  if (log.failures.empty())
    return {find_clues({.excerpt = log.remainder}, context, layout)};
  std::map<std::string, std::shared_ptr<TestsByName>> crowds;
  std::vector<Clues> all;
  for (const Failure &failure : log.failures) {
    Clues &clues = all.emplace_back(find_clues(failure, context, layout));
    std::shared_ptr<TestsByName> &crowd = crowds[symptom_of(failure)];
    if (!crowd)
      crowd = std::make_shared<TestsByName>();
    crowd->emplace(base_name(clues.test), clues.test);
    clues.crowd_tests = crowd;
  }
  for (Clues &clues : all)
    clues.crowd = static_cast<int>(clues.crowd_tests->size());
  return all;
}

Triage triage_log(ParsedLog log, const Repository &repository, const RangeRequest &request,
                  const Layout &layout, Position longest) {
  const Range range = load_range(repository, request, longest);
  Triage triage{std::move(log)};
  if (!triage.log.failures.empty())
    triage.verdicts = judge_each(clues_of(triage.log, layout), repository, range, layout);
  triage.overall = overall_verdict(triage.verdicts);
  if (may_hide_a_failure(triage.log)) {
    const std::string why = triage.overall.reason + " The commits are ranked by its last text.";
    triage.overall = judge_each(clues_of(triage.log, layout), repository, range, layout).front();
    triage.overall.links.clear();
    withhold(triage.overall, range.doubt.empty() ? why : why + " " + range.doubt);
  }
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
