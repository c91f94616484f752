#include "server/triage/episodes.h"

#include <map>
#include <set>

namespace culprit {
namespace {

struct Lane {
  const Observation *last_pass = nullptr;
  std::optional<size_t> failing_in; ///< The episode of its failures since that pass.
};

/// The episode that a failure belongs to: the lane's own while that goes on, else one that is going
/// on and that the lane has not passed since, else the lane's own again.
std::optional<size_t> episode_for(const Lane &lane, const std::vector<Episode> &episodes) {
  if (lane.failing_in && !episodes[*lane.failing_in].end)
    return lane.failing_in;
  for (size_t index = episodes.size(); index-- > 0;) {
    const Episode &episode = episodes[index];
    const bool passed_since = lane.last_pass && lane.last_pass > episode.failures.front();
    if (passed_since)
      break;
    if (!episode.end)
      return index;
  }
  return lane.failing_in;
}

void add_failure(Episode &episode, const Lane &lane, const Observation &failure, bool joins) {
  episode.failures.push_back(&failure);
  episode.end = nullptr;
  if (!joins || !lane.last_pass)
    return;
  if (!episode.last_pass || lane.last_pass > episode.last_pass)
    episode.last_pass = lane.last_pass;
  const std::string &before = lane.last_pass->run.outside;
  if (before.empty() || before == failure.run.outside)
    episode.outside_changed = false;
}

/// The worker that showed all of `failures`, if there is one.
std::optional<std::string> only_worker(const std::vector<const Observation *> &failures) {
  const std::string &worker = failures.front()->run.worker;
  const bool only = std::ranges::all_of(
      failures, [&](const Observation *failure) { return failure->run.worker == worker; });
  return only && !worker.empty() ? std::optional(worker) : std::nullopt;
}

/// `failures` are all of the track's unexplained ones, in order.
void look_at_workers(Pattern &pattern, const Episode &episode,
                     const std::vector<const Observation *> &failures,
                     const std::vector<Observation> &sorted) {
  const std::optional<std::string> worker = only_worker(episode.failures);
  if (!worker)
    return;
  bool sibling_passed = false;
  bool itself_passed = false;
  for (const Observation &seen : sorted) {
    const bool sibling = seen.run.worker != *worker && seen.lane == episode.failures.front()->lane;
    const bool passed_amid =
        seen.outcome == Outcome::Passed && &seen > failures.front() && &seen < failures.back();
    pattern.lone_worker = pattern.lone_worker || sibling;
    sibling_passed = sibling_passed || (passed_amid && sibling);
    itself_passed = itself_passed || (passed_amid && seen.run.worker == *worker);
  }
  constexpr size_t patience = 10; // A sibling that takes none of this many builds is gone.
  pattern.lone_worker = pattern.lone_worker && episode.failures.size() < patience;
  if (sibling_passed && !itself_passed && only_worker(failures))
    pattern.stale_worker = *worker;
}

} // namespace

Outcome outcome_without_failure(const StepRun &run, int lit_runs_needed, bool same_test_failed) {
  if (!run.steps_known)
    return passed(run.build_result) ? Outcome::Passed : Outcome::Hidden;
  if (run.result && passed(*run.result))
    return Outcome::Passed;
  const bool ran_to_end = run.result == Result::Failure && !run.other_trouble && !run.truncated &&
                          run.finished_lit_runs >= std::max(1, lit_runs_needed);
  return ran_to_end && !same_test_failed ? Outcome::Passed : Outcome::Hidden;
}

void sort_observations(std::vector<Observation> &observations) {
  std::erase_if(observations, [](const Observation &o) { return o.outcome == Outcome::Hidden; });
  std::ranges::sort(observations, {}, [](const Observation &o) {
    return std::tuple(o.run.position, o.run.finished_at, o.run.build, o.lane);
  });
}

std::vector<Episode> find_episodes(const std::vector<Observation> &sorted) {
  std::vector<Episode> episodes;
  std::map<int, Lane> lanes;
  for (const Observation &seen : sorted) {
    Lane &lane = lanes[seen.lane];
    if (seen.outcome == Outcome::Failed) {
      const size_t index = episode_for(lane, episodes).value_or(episodes.size());
      episodes.resize(std::max(episodes.size(), index + 1));
      add_failure(episodes[index], lane, seen, lane.failing_in != index);
      lane.failing_in = index;
      continue;
    }
    if (lane.failing_in) {
      Episode &episode = episodes[*lane.failing_in];
      episode.first_recovery = episode.first_recovery ? episode.first_recovery : &seen;
      // It is not over while another lane fails at the very same commit.
      if (!episode.end &&
          (seen.run.position > episode.last_fail() || seen.lane == episode.failures.back()->lane))
        episode.end = &seen;
    }
    lane = {.last_pass = &seen};
  }
  for (Episode &episode : episodes)
    episode.outside_changed = episode.outside_changed && episode.last_pass;
  return episodes;
}

Pattern find_pattern(const Episode &episode, const std::vector<Episode> &episodes,
                     const std::vector<Explanation> &explanations,
                     const std::vector<Observation> &sorted) {
  std::set<Id> builds;
  std::set<std::string_view> builders, workers;
  std::set<int> lanes;
  for (const Observation *failure : episode.failures) {
    builds.insert(failure->run.build);
    builders.insert(failure->builder);
    workers.insert(failure->run.worker);
    lanes.insert(failure->lane);
  }
  Pattern pattern{.failing_builds = static_cast<int>(builds.size()),
                  .failing_builders = static_cast<int>(builders.size()),
                  .outside_changed = episode.outside_changed,
                  .outside_known = std::ranges::any_of(
                      episode.failures,
                      [](const Observation *failure) { return !failure->run.outside.empty(); }),
                  .failing_workers = static_cast<int>(workers.size())};

  std::vector<const Observation *> failures = episode.failures;
  for (size_t i = 0; i < explanations.size(); ++i) {
    const Episode &other = episodes[i];
    if (&other == &episode || explanations[i] == Explanation::Proven)
      continue;
    if (!other.end && episode.last_pass && other.first_fail() <= episode.last_pass->run.position)
      pattern.failing_before = true;
    // A later run that has not ended may be a new break, and tells nothing about flakiness yet.
    if (explanations[i] == Explanation::None && (other.end || &other < &episode))
      failures.insert(failures.end(), other.failures.begin(), other.failures.end());
  }
  std::ranges::sort(failures);
  pattern.other_failures = static_cast<int>(failures.size() - episode.failures.size());
  pattern.passes_between = static_cast<int>(
      std::count_if(failures.front(), failures.back(),
                    [](const Observation &seen) { return seen.outcome == Outcome::Passed; }));
  const auto is_own = [&](const Observation *seen) { return lanes.contains(seen->lane); };
  pattern.own_failures =
      static_cast<int>(std::ranges::count_if(failures, is_own) - std::ssize(episode.failures));
  for (const Observation *seen = sorted.data(); seen < failures.back(); ++seen)
    if (seen->outcome == Outcome::Passed && is_own(seen))
      (seen < failures.front() ? pattern.passes_before : pattern.own_passes) += seen->stands_for;
  for (const Observation *seen = episode.failures.back() + 1;
       seen != sorted.data() + sorted.size() && seen->outcome == Outcome::Passed; ++seen)
    pattern.passes_after += is_own(seen) ? 1 : 0;
  std::set<int> spared;
  for (const Observation *seen = episode.failures.front(); seen < episode.failures.back(); ++seen)
    if (seen->outcome == Outcome::Passed && !is_own(seen))
      spared.insert(seen->lane);
  pattern.spared_lanes = static_cast<int>(spared.size());
  look_at_workers(pattern, episode, failures, sorted);
  return pattern;
}

std::vector<Observation> assume_passes(const Episode &episode, Position position) {
  std::vector<Observation> passes;
  std::set<int> lanes;
  for (const Observation *failure : episode.failures)
    if (failure->run.position < position && lanes.insert(failure->lane).second)
      passes.push_back(
          {failure->lane,
           failure->builder,
           {.worker = failure->run.worker, .outside = failure->run.outside, .position = position},
           Outcome::Passed,
           true});
  return passes;
}

} // namespace culprit
