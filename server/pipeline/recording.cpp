#include "server/pipeline/recording.h"

#include "server/pipeline/intake.h"
#include "server/pipeline/refreshing.h"
#include "server/triage/grouping.h"
#include "storage/bisections.h"
#include "storage/findings.h"
#include "storage/incidents.h"

#include <spdlog/spdlog.h>

#include <set>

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
      moves, [&](const std::string &key) { return find_incident(db, key); },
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
    add_event(
        db, ids[key],
        {lab_time(db), EventKind::Merged,
         fmt::format("Incident {} turned out to have the same cause, and was merged into this one.",
                     id)});
  }
  std::set<std::pair<Id, Id>> splits;
  for (const Move &move : moves)
    for (const Id from : move.from)
      if (from != ids[move.key] && !plan.merged.contains(from))
        splits.emplace(from, ids[move.key]);
  for (const auto &[from, to] : splits) {
    add_event(db, from,
              {lab_time(db), EventKind::Split,
               fmt::format("Some of its failures moved to incident {}.", to)});
    add_event(db, to,
              {lab_time(db), EventKind::Split,
               fmt::format("It took some failures from incident {}.", from)});
  }
  return ids;
}

void save_episode(Db &db, JudgedEpisode &episode, std::map<Id, Id> &unclaimed) {
  Finding &finding = episode.finding;
  // Keeping the old row spares rewriting every failure that points at it.
  if (const std::optional<Id> old = episode.sightings.front().finding;
      old && unclaimed.erase(*old) > 0)
    finding.id = *old;
  if (episode.bisection)
    save_prior(db, *episode.bisection);
  const Id id = save_finding(db, finding, episode.verdict);
  for (const Sighting &seen : episode.sightings)
    if (seen.finding != id)
      attach_failure(db, seen.failure, id);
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
