#include "server/pipeline/views.h"

#include "server/triage/grouping.h"
#include "server/triage/judge.h"
#include "server/triage/placement.h"
#include "server/triage/reverts.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/failure_lists.h"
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

std::vector<JudgedFailure> judged_failures(Db &db, const Build &build, std::int64_t limit) {
  std::vector<JudgedFailure> judged;
  for (ListedFailure &listed : list_build_failures(db, build.id, {.limit = limit})) {
    JudgedFailure &entry =
        judged.emplace_back(JudgedFailure{std::move(listed.stored), listed.incident});
    entry.verdict = entry.stored.finding
                        ? load_verdict(db, *entry.stored.finding)
                        : judge_without_history(entry.stored.failure, explain(build.placement));
  }
  return judged;
}

std::vector<JudgedFailure> judged_failures(Db &db, const Incident &incident, std::int64_t limit) {
  std::vector<JudgedFailure> judged;
  for (ListedFailure &listed :
       list_incident_failures(db, {.incident = incident.id, .limit = limit}))
    judged.push_back({std::move(listed.stored), incident.id, load_verdict(db, listed.cursor)});
  return judged;
}

CommitView view_commit(Db &db, const Commit &commit) {
  const std::vector<Commit> undoings = undoing_commits_after(db, commit.position);
  const Commit *revert = find_fate(commit, undoings).revert;
  const std::optional<Id> blame_id = find_incident(db, blame_key(commit.sha));
  const std::optional<Incident> blame = blame_id ? load_incident(db, *blame_id) : std::nullopt;

  CommitView view{.revert = revert ? std::optional(*revert) : std::nullopt};
  for (const Builder &builder : list_builders(db))
    view.builders.push_back(find_standing(db, builder.name, commit, revert, blame));
  for (const Id id : incidents_spanning(db, commit.position))
    view.incidents.push_back(load_incident(db, id).value());
  return view;
}

} // namespace culprit
