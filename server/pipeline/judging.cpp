#include "server/pipeline/judging.h"

#include "server/pipeline/track_history.h"
#include "server/triage/grouping.h"
#include "server/triage/judge.h"
#include "storage/failures.h"
#include "storage/findings.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace culprit {
namespace {

/// By the build in which they were first seen.
using Companions = std::map<Id, std::vector<Companion>>;

struct Trial {
  const Episode *episode = nullptr;
  std::vector<Sighting> sightings;
  LoadedCase loaded;
  Judgement judgement;
};

Trial prepare(Db &db, Workbench &bench, const TrackHistory &history, const Episode &episode) {
  Trial trial{&episode};
  std::set<std::string> names;
  for (const Observation *failure : episode.failures) {
    names.insert({failure->builder, history.lane_steps[failure->lane]});
    for (auto [it, end] = history.sightings_of.equal_range({failure->lane, failure->run.build});
         it != end; ++it)
      trial.sightings.push_back(history.sightings[it->second]);
  }
  trial.loaded = load_case(db, bench, episode,
                           load_failure(db, trial.sightings.front().failure).value().failure,
                           fmt::format("{}", fmt::join(names, " ")));
  return trial;
}

/// Judges each episode alone, and then again knowing how often the track fails for no reason.
std::vector<Trial> run_trials(Db &db, Workbench &bench, const TrackHistory &history,
                              const std::vector<Episode> &episodes, const Companions &companions) {
  const auto run = [&](Trial &trial, const std::vector<Explanation> &explanations) {
    trial.loaded.facts.pattern =
        find_pattern(*trial.episode, episodes, explanations, history.observations);
    trial.judgement = judge(trial.loaded.facts, bench.layout);
  };
  std::vector<Trial> trials;
  std::vector<Explanation> explanations;
  for (const Episode &episode : episodes) {
    Trial &trial = trials.emplace_back(prepare(db, bench, history, episode));
    if (const auto found = companions.find(trial.sightings.front().build);
        found != companions.end())
      trial.loaded.facts.companions = found->second;
    run(trial, {});
    explanations.push_back(explanation_of(trial.judgement, trial.loaded.facts));
  }
  if (trials.size() > 1)
    for (Trial &trial : trials)
      run(trial, explanations);
  return trials;
}

/// A slow builder may never build the commits between a revert and its reland. What fails after the
/// reland is still the reland's doing. Returns whether `history` got passes that say so.
bool split_at_relands(TrackHistory &history, const std::vector<Trial> &trials) {
  std::vector<Observation> passes;
  for (const Trial &trial : trials)
    if (trial.judgement.relanded)
      std::ranges::copy(assume_passes(*trial.episode, trial.judgement.revert->position),
                        std::back_inserter(passes));
  if (passes.empty())
    return false;
  history.observations.insert(history.observations.end(), passes.begin(), passes.end());
  sort_observations(history.observations);
  return true;
}

/// The passes at both ends of an episode are taken on trust until their logs have been read: the
/// step may have been missing, or may have failed without failing the build.
void ask_for_logs(const Trial &trial, const TrackHistory &history, JudgedTrack &judged) {
  const Cause cause = trial.judgement.verdict.cause;
  if (cause == Cause::Flaky || cause == Cause::Infra)
    return;
  const bool needs_log = follows_one_test(trial.loaded.facts.clues.failure);
  for (const Observation *pass : {trial.episode->last_pass, trial.episode->end})
    if (pass && pass->run.fetchable &&
        (!pass->run.steps_known || (needs_log && !pass->run.has_log)))
      judged.needed_logs.push_back({pass->run.build, history.lane_steps[pass->lane]});
}

JudgedEpisode conclude(Trial trial, const std::string &track) {
  const Episode &episode = *trial.episode;
  const Verdict &verdict = trial.judgement.verdict;
  const std::optional<Commit> &revert = trial.judgement.revert;
  Finding finding{.track = track,
                  .cause = verdict.cause,
                  .confidence = verdict.confidence,
                  .proven_commit = trial.judgement.strong ? verdict.suspects.front().commit : "",
                  .last_pass = episode.last_pass ? episode.last_pass->run.position : no_start,
                  .first_fail = episode.first_fail(),
                  .next_pass = episode.end ? episode.end->run.position : no_end,
                  .first_seen = no_end,
                  .first_build = trial.sightings.front().build,
                  .first_failure = trial.sightings.front().failure};
  finding.key = incident_key(verdict, trial.loaded.facts.clues.failure, track, finding.first_build);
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
  }
  return {std::move(finding), std::move(trial.judgement.verdict), std::move(trial.sightings)};
}

JudgedTrack judge_track(Db &db, Workbench &bench, TrackLoader &loader, const QueuedTrack &queued,
                        const Companions &companions) try {
  TrackHistory history = loader.load(queued);
  constexpr int most_relands = 5;
  std::vector<Episode> episodes;
  std::vector<Trial> trials;
  int relands = 0;
  do {
    episodes = find_episodes(history.observations);
    trials = run_trials(db, bench, history, episodes, companions);
  } while (relands++ < most_relands && split_at_relands(history, trials));

  JudgedTrack judged{queued.track, std::move(history.findings)};
  for (Trial &trial : trials) {
    if (bench.can_fetch_logs)
      ask_for_logs(trial, history, judged);
    bench.remedies.add(trial.judgement.verdict, trial.loaded.facts.clues.failure, db,
                       bench.repository, trial.sightings.front());
    judged.episodes.push_back(conclude(std::move(trial), queued.track));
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

std::vector<JudgedTrack> judge_queued_tracks(Db &db, Workbench &bench) {
  const std::vector<QueuedTrack> queue = ready_tracks(db);
  bench.crowds.clear();
  TrackLoader loader(db);
  std::vector<JudgedTrack> tracks;
  tracks.reserve(queue.size());
  for (const QueuedTrack &queued : queue)
    tracks.push_back(judge_track(db, bench, loader, queued, {}));

  const Companions companions = find_companions(db, tracks);
  for (size_t i = 0; i < queue.size(); ++i)
    if (std::ranges::any_of(tracks[i].episodes, [&](const JudgedEpisode &episode) {
          return episode.finding.cause == Cause::Unknown &&
                 companions.contains(episode.finding.first_build);
        })) {
      const JudgedTrack alone =
          std::exchange(tracks[i], judge_track(db, bench, loader, queue[i], companions));
      // A finding that leans on a companion must not become one, or two could prove each other.
      for (size_t j = 0; j < std::min(tracks[i].episodes.size(), alone.episodes.size()); ++j)
        tracks[i].episodes[j].finding.proven_commit = alone.episodes[j].finding.proven_commit;
    }
  bench.candidates.trim();
  return tracks;
}

} // namespace culprit
