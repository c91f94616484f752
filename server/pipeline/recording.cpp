#include "server/pipeline/recording.h"

#include "server/pipeline/intake.h"
#include "server/triage/areas.h"
#include "server/triage/grouping.h"
#include "server/triage/links.h"
#include "server/triage/track.h"
#include "storage/commits.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incidents.h"

#include <spdlog/spdlog.h>

#include <set>
#include <span>

namespace culprit {
namespace {

/// Leaves in `tracks` only those that were judged.
void set_unjudged_apart(Db &db, std::vector<JudgedTrack> &tracks) {
  std::erase_if(tracks, [&](const JudgedTrack &judged) {
    if (!judged.error.empty()) {
      spdlog::error("{}", judged.error);
      set_track_aside(db, judged.track, judged.error);
    } else if (!judged.needed_logs.empty()) {
      for (const LogRequest &request : judged.needed_logs)
        request_log(db, request.build, request.step);
      block_track(db, judged.track);
    }
    return !judged.error.empty() || !judged.needed_logs.empty();
  });
}

void queue_comment_for(Db &db, std::string_view key) {
  if (commit_of_key(key))
    queue_comment(db, key);
}

/// `replaced` maps each replaced finding to its incident. Returns the incident of each key.
std::map<std::string, Id> assign_incidents(Db &db, const std::vector<JudgedTrack> &tracks,
                                           const std::map<Id, Id> &replaced,
                                           std::set<Id> &changed) {
  std::vector<Move> moves;
  for (const JudgedTrack &judged : tracks)
    for (const JudgedEpisode &episode : judged.episodes) {
      Move &move = moves.emplace_back(Move{episode.finding.key, episode.finding.cause});
      for (const Sighting &seen : episode.sightings)
        if (seen.finding)
          add_once(move.from, replaced.at(*seen.finding));
    }
  const Regrouping plan = regroup(
      std::move(moves), [&](const std::string &key) { return find_incident(db, key); },
      [&](Id incident) {
        return std::ranges::all_of(findings_of_incident(db, incident), [&](const Finding &finding) {
          return replaced.contains(finding.id);
        });
      });

  std::map<std::string, Id> ids;
  for (const auto &[key, id] : plan.ids) {
    ids[key] = id ? *id : create_incident(db);
    set_incident_key(db, ids[key], key);
    changed.insert(ids[key]);
    queue_comment_for(db, key);
  }
  for (const auto &[id, key] : plan.merged) {
    merge_incident(db, id, ids[key]);
    changed.erase(id);
  }
  return ids;
}

void save_episode(Db &db, JudgedEpisode &episode, std::map<Id, Id> &unclaimed) {
  Finding &finding = episode.finding;
  // Keeping the old row spares rewriting every failure that points at it.
  if (const std::optional<Id> old = episode.sightings.front().finding;
      old && unclaimed.erase(*old) > 0)
    finding.id = *old;
  const Id id = save_finding(db, finding, episode.verdict);
  for (const Sighting &seen : episode.sightings)
    if (seen.finding != id)
      attach_failure(db, seen.failure, id);
}

void refresh_incident(Db &db, Id id, const Layout &layout) {
  Incident incident = load_incident(db, id).value_or(Incident{.id = id});
  const std::vector<Finding> findings = findings_of_incident(db, id);
  incident.builders = count_builder_shares(db, id);
  if (findings.empty()) {
    incident.state = IncidentState::Quiet;
    incident.findings = 0;
    incident.verdict = {.reason = "Its builds were read again, or their commits left the branch."};
  } else {
    const Finding &lead = lead_finding(findings);
    summarize(incident, findings, lab_time(db));
    incident.verdict = load_verdict(db, lead.id);
    constexpr size_t most_linked = 20; // Each recurrence of a flake has a range of its own.
    for (const Finding &finding : std::span(findings).last(std::min(findings.size(), most_linked)))
      if (&finding != &lead)
        merge_links(incident.verdict.links, load_verdict(db, finding.id).links);
    if (std::optional<StoredFailure> stored = load_failure(db, lead.first_failure))
      incident.failure = std::move(stored->failure);
    const auto reverted = std::ranges::find(findings, IncidentState::Reverted, &Finding::state);
    incident.revert = incident.state == IncidentState::Reverted ? find_commit(db, reverted->revert)
                                                                : std::nullopt;
  }
  std::vector<std::string> areas = areas_of_failure(layout.areas, incident.failure);
  std::ranges::copy(linked_areas(incident.verdict), std::back_inserter(areas));
  save_incident(db, incident, areas);
}

} // namespace

void record_findings(Db &db, std::vector<JudgedTrack> tracks, const Layout &layout) {
  set_unjudged_apart(db, tracks);
  std::map<Id, Id> replaced;
  std::set<Id> changed;
  for (const JudgedTrack &judged : tracks)
    for (const Finding &finding : judged.replaced) {
      replaced[finding.id] = finding.incident;
      changed.insert(finding.incident);
      queue_comment_for(db, finding.key);
    }
  const std::map<std::string, Id> incidents = assign_incidents(db, tracks, replaced, changed);
  for (JudgedTrack &judged : tracks) {
    for (JudgedEpisode &episode : judged.episodes) {
      episode.finding.incident = incidents.at(episode.finding.key);
      save_episode(db, episode, replaced);
    }
    finish_track(db, judged.track);
  }
  for (const auto &[finding, incident] : replaced)
    delete_finding(db, finding);
  for (const Id incident : changed)
    refresh_incident(db, incident, layout);
}

} // namespace culprit
