#include "server/pipeline/track_history.h"

#include "server/triage/track.h"
#include "storage/failures.h"
#include "storage/findings.h"

#include <ranges>
#include <set>

namespace culprit {
namespace {

/// A new failure reopens this many earlier findings, since a recurrence may show them to be flakes.
constexpr int reopened_findings = 5;
/// Enough to show whether the builder has more workers than one, and for a spell to reach back.
constexpr int kept_passes = 10;
constexpr int kept_passes_of_spell = 60;

Position load_window(Db &db, TrackHistory &history, const QueuedTrack &queued) {
  Position since = std::min(
      queued.since, start_of_recent_findings(db, queued.track, reopened_findings).value_or(no_end));
  for (Position loaded = no_end; since < loaded;) { // Until the window cuts no finding in two.
    loaded = since;
    history.sightings = load_sightings(db, queued.track, since);
    history.findings = findings_of_track(db, queued.track, since);
    std::set<Id> inside;
    for (const Finding &finding : history.findings)
      inside.insert(finding.id);
    for (const Sighting &seen : history.sightings)
      if (seen.finding && inside.insert(*seen.finding).second)
        since = std::min(since, load_finding(db, *seen.finding).first_fail);
  }
  return since;
}

/// The builds in which each test failed, from a position on. Most lanes name the same test.
class FailedTests {
public:
  explicit FailedTests(Db &db) : db_(db) {}

  bool has(const std::string &test, const StepRun &run, Position since) {
    auto &[from, builds] = tests_.try_emplace(test, no_end, std::set<Id>()).first->second;
    if (run.position < from) {
      from = std::min(run.position, since);
      const std::vector<Id> found = builds_failing_test(db_, test, from);
      builds = {found.begin(), found.end()};
    }
    return builds.contains(run.build);
  }

private:
  Db &db_;
  std::map<std::string, std::pair<Position, std::set<Id>>> tests_;
};

void observe_lane(TrackHistory &history, int lane, const Sighting &first,
                  std::span<const StepRun> runs, Position since, const Failure &sample,
                  FailedTests &failed_tests) {
  if (runs.empty())
    return;
  const auto failed = [&](const StepRun &run) {
    return run.position >= since && history.sightings_of.contains({lane, run.build});
  };
  // A failure outside lit came after the runs that its log finished; a pass must get one further.
  int lit_runs_needed = 0;
  for (const StepRun &run : runs)
    if (failed(run))
      lit_runs_needed =
          std::max(lit_runs_needed, run.finished_lit_runs + (sample.test.empty() ? 1 : 0));
  const auto same_test_failed = [&](const StepRun &run) {
    return run.result == Result::Failure && follows_one_test(sample) &&
           failed_tests.has(first.test, run, runs.front().position);
  };

  // Of the builds before the window, the last few passes are listed and the rest only counted.
  int earlier_passes = 0;
  const int kept =
      history.findings.size() > 1 || std::ranges::any_of(history.findings, &Finding::intermittent)
          ? kept_passes_of_spell
          : kept_passes;
  for (const StepRun &run : std::views::reverse(runs)) {
    if (sample.kind == FailureKind::Infra && run.worker != first.worker)
      continue; // Another machine's pass says nothing about this one.
    const Outcome outcome =
        failed(run) ? Outcome::Failed
                    : outcome_without_failure(run, lit_runs_needed, same_test_failed(run));
    if (earlier_passes >= kept) {
      history.observations.back().stands_for += outcome == Outcome::Passed ? 1 : 0;
      continue;
    }
    history.observations.push_back({lane, first.builder, run, outcome, false, first.test});
    earlier_passes += outcome == Outcome::Passed && run.position < since ? 1 : 0;
  }
}

} // namespace

TrackHistory load_track(Db &db, RunCache &cache, const QueuedTrack &queued) {
  TrackHistory history;
  const Position since = load_window(db, history, queued);
  if (history.sightings.empty())
    return history;
  history.failed_earlier = flaked_before(db, queued.track, since);

  std::map<std::pair<std::string_view, std::string_view>, int> lanes;
  std::vector<const Sighting *> firsts;
  for (size_t index = 0; index < history.sightings.size(); ++index) {
    const Sighting &seen = history.sightings[index];
    const auto [lane, fresh] =
        lanes.try_emplace({seen.builder, seen.step}, static_cast<int>(lanes.size()));
    if (fresh) {
      firsts.push_back(&seen);
      history.lane_steps.push_back(seen.step);
    }
    history.sightings_of.emplace(std::pair(lane->second, seen.build), index);
  }
  const Failure sample = load_failure(db, history.sightings.front().failure).value().failure;
  FailedTests failed_tests(db);
  for (int lane = 0; const Sighting *first : firsts)
    observe_lane(history, lane++, *first, cache.runs(db, first->builder, first->step, since), since,
                 sample, failed_tests);
  sort_observations(history.observations);
  return history;
}

} // namespace culprit
