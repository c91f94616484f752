#include "server/pipeline/refreshing.h"

#include "server/pipeline/intake.h"
#include "server/triage/areas.h"
#include "server/triage/grouping.h"
#include "server/triage/links.h"
#include "server/triage/patience.h"
#include "server/triage/reverts.h"
#include "server/triage/timeline.h"
#include "storage/bisections.h"
#include "storage/comments.h"
#include "storage/commits.h"
#include "storage/decisions.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/queues.h"

#include <span>

namespace culprit {
namespace {

std::optional<Commit> blamed_commit(Db &db, const Incident &incident) {
  return incident.verdict.cause == Cause::Regression
             ? find_commit(db, incident.verdict.suspects.front().commit)
             : std::nullopt;
}

void load_ending(Db &db, Incident &incident, const std::vector<Finding> &findings) {
  const Finding &ended = *std::ranges::max_element(findings, {}, [&](const Finding &finding) {
    return std::tuple(finding.state == incident.state, !finding.fix.empty(), finding.next_pass);
  });
  if (ended.state != incident.state)
    return;
  incident.revert = find_commit(db, ended.revert);
  incident.fix = find_commit(db, ended.fix);
  if (const std::optional<Commit> blamed =
          incident.revert ? blamed_commit(db, incident) : std::nullopt) {
    const std::vector<Commit> undoings = undoing_commits_after(db, blamed->position);
    if (const Commit *reland = find_fate(*blamed, undoings).reland)
      incident.reland = *reland;
  }
}

void load_from_findings(Db &db, Incident &incident, const std::vector<Finding> &findings) {
  constexpr size_t most_linked = 20; // Each recurrence of a flake has a range of its own.
  const Finding &lead = lead_finding(findings);
  summarize(incident, findings, lab_time(db));
  incident.verdict = load_verdict(db, lead.id);
  for (const Finding &finding : std::span(findings).last(std::min(findings.size(), most_linked)))
    if (&finding != &lead)
      merge_links(incident.verdict.links, load_verdict(db, finding.id).links);
  if (std::optional<StoredFailure> stored = load_failure(db, lead.first_failure))
    incident.failure = std::move(stored->failure);
  load_ending(db, incident, findings);
  // A pass beside a failure that comes and goes, or beside one machine's fault, tells nothing.
  if (lead.cause != Cause::Flaky && lead.cause != Cause::Infra && !lead.intermittent) {
    const std::optional<Commit> blamed = blamed_commit(db, incident);
    incident.broken_from = blamed ? blamed->position : lead.first_fail;
    incident.broken_to = lead.last_fail;
  }
}

/// Decisions and bisections go by the wall clock, and what they bring about cannot precede them.
Time time_of_change(Db &db, Id incident) {
  const std::optional<Bisection> bisection = bisection_of_incident(db, incident);
  if (bisection && bisection->state == BisectionState::Running)
    return std::time(nullptr);
  const std::vector<Event> newest = load_timeline(db, incident, 1);
  return std::max(lab_time(db), newest.empty() ? 0 : newest.front().time);
}

} // namespace

void refresh_incident(Db &db, Id id, const Layout &layout) {
  const Incident before = load_incident(db, id).value_or(Incident{.id = id});
  Incident incident{
      .id = id,
      .key = before.key,
      .state = IncidentState::Quiet,
      .verdict = {.reason = "Its builds were read again, or their commits left the branch."},
      .failure = before.failure,
      .builders = count_builder_shares(db, id),
      .first_seen = before.first_seen,
      .last_seen = before.last_seen,
      .muted_until = end_of_mute(db, id)};
  if (const std::vector<Finding> findings = findings_of_incident(db, id); !findings.empty())
    load_from_findings(db, incident, findings);
  std::vector<std::string> areas = areas_of_failure(layout.areas, incident.failure);
  std::ranges::copy(linked_areas(incident.verdict), std::back_inserter(areas));
  const bool blames = incident.verdict.cause == Cause::Regression;
  const bool told = blames && find_comment(db, incident.verdict.suspects.front().commit);
  incident.patient = is_patient(incident, told);
  save_incident(db, incident, areas);
  for (const Event &event : events_between(before, incident, time_of_change(db, id)))
    add_event(db, id, event);
  // A comment waits for its incident's survey.
  const bool urgent = is_turning_point(before, incident) || (blames && !told && !incident.patient);
  if (incident.broken_to > 0 || !before.passing.empty())
    queue_survey(db, id, urgent ? std::nullopt : std::optional(lab_time(db)));
  queue_comment_for(db, incident.key);
}

void refresh_relanded(Db &db, const Layout &layout) {
  constexpr Time patience = 90 * seconds_per_day;
  std::map<Position, std::pair<Id, Commit>> reverted;
  for (const auto &[id, key] : reverted_incidents(db, lab_time(db) - patience))
    if (std::optional<Commit> commit = find_commit(db, commit_of_key(key).value_or("")))
      reverted.emplace(commit->position, std::pair(id, *commit));
  if (reverted.empty())
    return;
  const std::vector<Commit> undoings = undoing_commits_after(db, reverted.begin()->first);
  for (const auto &[position, incident] : reverted)
    if (find_fate(incident.second, undoings).reland)
      refresh_incident(db, incident.first, layout);
}

void refresh_decided(Db &db, Time now, const Layout &layout) {
  for (const Id id : apply_decisions(db))
    refresh_incident(db, id, layout);
  for (const Id id : incidents_muted_until(db, now)) {
    end_mutes(db, id);
    refresh_incident(db, id, layout);
  }
}

void queue_comment_for(Db &db, std::string_view key) {
  if (commit_of_key(key))
    queue_comment(db, key);
}

} // namespace culprit
