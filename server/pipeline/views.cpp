#include "server/pipeline/views.h"

#include "server/triage/grouping.h"
#include "server/triage/judge.h"
#include "server/triage/placement.h"
#include "server/triage/reverts.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/failure_lists.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incidents.h"

namespace culprit {
namespace {

BuilderStanding find_standing(Db &db, const std::string &builder, const Commit &commit,
                              const Commit *revert, const std::optional<Incident> &blame) {
  if (blame) // The break may have shown only in a later build than the first with the commit.
    if (const auto share = std::ranges::find(blame->builders, builder, &BuilderShare::name);
        share != blame->builders.end())
      return {builder, Standing::FailedByIt, share->first_number};
  const std::optional<Id> id = first_build_holding(db, builder, commit.position);
  if (!id)
    return {builder};
  const Build build = load_build(db, *id);
  return {builder, standing_in(build, findings_of_build(db, *id), commit, revert), build.number};
}

} // namespace

Verdict verdict_on(Db &db, const Failure &failure, std::optional<Id> finding, Placement placement) {
  return finding ? load_verdict(db, *finding) : judge_without_history(failure, explain(placement));
}

std::vector<JudgedFailure> judged_failures(Db &db, const Build &build) {
  std::vector<JudgedFailure> judged;
  list_build_failures(db, build.id, {.followers = false}, [&](const ListedFailure &listed) {
    StoredFailure stored = load_failure(db, listed.leader).value();
    Verdict verdict = verdict_on(db, stored.failure, listed.finding, build.placement);
    judged.push_back({std::move(stored), listed.incident, std::move(verdict)});
  });
  return judged;
}

CommitView view_commit(Db &db, const Commit &commit) {
  const std::vector<Commit> undoings = undoings_that_may_name(db, commit);
  const Commit *revert = find_fate(commit, undoings).revert;
  const std::optional<Id> blame_id = find_incident(db, blame_key(commit.sha));
  const std::optional<Incident> blame = blame_id ? load_incident(db, *blame_id) : std::nullopt;

  CommitView view{.revert = revert ? std::optional(*revert) : std::nullopt};
  for (const Builder &builder : list_builders(db))
    view.builders.push_back(find_standing(db, builder.name, commit, revert, blame));
  view.incidents = incidents_spanning(db, commit.position);
  return view;
}

} // namespace culprit
