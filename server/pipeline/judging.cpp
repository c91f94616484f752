#include "server/pipeline/judging.h"

#include "server/pipeline/trials.h"
#include "server/triage/grouping.h"
#include "storage/failures.h"
#include "storage/findings.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace culprit {
namespace {

/// The passes at both ends of an episode are taken on trust until their logs have been read: the
/// step may have been missing, or may have failed without failing the build.
void ask_for_logs(const Trial &trial, const TrackHistory &history, JudgedTrack &judged) {
  const Cause cause = trial.judgement.verdict.cause;
  if (cause == Cause::Flaky || cause == Cause::Infra)
    return;
  const bool needs_log = follows_one_test(trial.loaded.facts.clues.failure);
  for (const Observation *pass : {trial.episode.last_pass, trial.episode.end})
    if (pass && pass->run.fetchable &&
        (!pass->run.steps_known || (needs_log && !pass->run.has_log)))
      judged.needed_logs.push_back({pass->run.build, history.lane_steps[pass->lane]});
}

/// The other half of a conflict may have landed before the range, and passed.
void look_for_conflict(Db &db, Workbench &bench, Trial &trial) {
  constexpr int largest_crowd = 3; // More tests than that were not all written just now.
  Verdict &verdict = trial.judgement.verdict;
  const Case &facts = trial.loaded.facts;
  // A bisection may have found a commit from before the range.
  if (trial.judgement.strong && verdict.good == facts.good && !verdict.conflict &&
      facts.clues.crowd <= largest_crowd)
    verdict.conflict = find_conflict(facts, verdict.suspects.front().commit,
                                     load_commits_before(db, bench, facts), bench.layout);
}

JudgedEpisode conclude(Trial trial, const std::string &track) {
  const Episode &episode = trial.episode;
  const Case &facts = trial.loaded.facts;
  const Verdict &verdict = trial.judgement.verdict;
  const std::optional<Commit> &revert = trial.judgement.revert;
  Finding finding{.track = track,
                  .cause = verdict.cause,
                  .confidence = verdict.confidence,
                  .proven_commit = trial.judgement.proven ? verdict.suspects.front().commit : "",
                  .fix_related = trial.judgement.fix_related,
                  .symptom = symptom_of(facts.clues.failure),
                  .stale_worker = verdict.cause == Cause::Infra ? facts.pattern.stale_worker : "",
                  .intermittent = facts.spell.has_value(),
                  .last_pass = episode.last_pass ? episode.last_pass->run.position : no_start,
                  .first_fail = episode.first_fail(),
                  .last_fail = episode.last_fail(),
                  .next_pass = episode.end ? episode.end->run.position : no_end,
                  .first_seen = no_end,
                  .first_build = trial.sightings.front().build,
                  .first_failure = trial.sightings.front().failure,
                  .followers = trial.sightings.front().followers};
  finding.key = incident_key(trial.unprobed ? *trial.unprobed : verdict, facts.clues.failure, track,
                             finding.first_build);
  for (const Observation *failure : episode.failures) {
    const StepRun &run = failure->run;
    finding.first_seen = std::min(finding.first_seen, run.finished_at);
    finding.last_seen = std::max(finding.last_seen, run.finished_at);
    finding.audible = finding.audible || (!run.silent && !passed(run.build_result));
  }
  if (revert && revert->position <= finding.next_pass) {
    finding.state = IncidentState::Reverted;
    finding.revert = revert->sha;
  } else if (episode.end) {
    finding.state = trial.loaded.disabled ? IncidentState::Disabled : IncidentState::Fixed;
    finding.fix = (trial.loaded.disabled ? trial.loaded.disabled_by : trial.judgement.fix)
                      .value_or(Commit())
                      .sha;
  }
  return {std::move(finding), std::move(trial.judgement.verdict), std::move(trial.sightings),
          std::move(trial.bisection)};
}

JudgedTrack judge_track(Db &db, Workbench &bench, RunCache &runs, const QueuedTrack &queued,
                        const Companions &companions) try {
  TrackHistory history = load_track(db, runs, queued);
  std::vector<Trial> trials = run_trials(db, bench, queued.track, history, companions);

  JudgedTrack judged{queued.track, std::move(history.findings)};
  for (Trial &trial : trials) {
    if (bench.can_fetch_logs)
      ask_for_logs(trial, history, judged);
    look_for_conflict(db, bench, trial);
    bench.remedies.add(trial.judgement.verdict, trial.loaded.facts.clues.failure, db,
                       bench.repository, trial.sightings.front());
    judged.episodes.push_back(conclude(std::move(trial), queued.track));
    join_known_race(db, judged.episodes.back().finding);
  }
  return judged;
} catch (const StorageError &) {
  throw;
} catch (const std::exception &error) {
  return {.track = queued.track,
          .error = fmt::format("cannot judge {}: {}", queued.track, error.what())};
}

/// The proven findings of the builds in which an undecided one began, stored or just judged.
Companions find_companions(Db &db, const std::vector<JudgedTrack> &tracks) {
  std::set<std::string_view> fresh_tracks;
  std::map<Id, std::vector<Finding>> proven;
  std::set<Id> builds;
  for (const JudgedTrack &judged : tracks) {
    fresh_tracks.insert(judged.track);
    for (const JudgedEpisode &episode : judged.episodes)
      if (episode.finding.cause == Cause::Unknown)
        builds.insert(episode.finding.first_build);
      else if (!episode.finding.proven_commit.empty())
        proven[episode.finding.first_build].push_back(episode.finding);
  }
  Companions companions;
  for (const Id build : builds) {
    for (Finding &stored : proven_findings(db, build))
      if (!fresh_tracks.contains(stored.track))
        proven[build].push_back(std::move(stored));
    for (const Finding &finding : proven[build])
      if (const std::optional<StoredFailure> stored = load_failure(db, finding.first_failure))
        add_once(companions[build], companion_of(finding.proven_commit, stored->failure));
  }
  return companions;
}

} // namespace

std::vector<JudgedTrack> judge_tracks(Db &db, Workbench &bench, RunCache &runs,
                                      const std::vector<QueuedTrack> &queue) {
  bench.crowds.clear();
  bench.flakes.clear();
  std::vector<JudgedTrack> tracks;
  tracks.reserve(queue.size());
  for (const QueuedTrack &queued : queue)
    tracks.push_back(judge_track(db, bench, runs, queued, {}));

  const Companions companions = find_companions(db, tracks);
  for (size_t i = 0; i < queue.size(); ++i)
    if (std::ranges::any_of(tracks[i].episodes, [&](const JudgedEpisode &episode) {
          return episode.finding.cause == Cause::Unknown &&
                 companions.contains(episode.finding.first_build);
        })) {
      const JudgedTrack alone =
          std::exchange(tracks[i], judge_track(db, bench, runs, queue[i], companions));
      // A finding that leans on a companion must not become one, or two could prove each other.
      for (size_t j = 0; j < std::min(tracks[i].episodes.size(), alone.episodes.size()); ++j)
        tracks[i].episodes[j].finding.proven_commit = alone.episodes[j].finding.proven_commit;
    }
  bench.candidates.trim();
  return tracks;
}

} // namespace culprit
