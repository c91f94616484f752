// episodes.h - When did a failure start, and has it stopped?
//
// Each builder that has shown a track gives a lane of passes and failures in the branch's order.
// Builders sample the branch at different points, so one run of failures across all lanes starts in
// a narrower range than any one lane gives. Builders that never showed the track have no lane:
// their passes may only mean that they cannot show it.
#pragma once
#include "storage/records/incident.h"

namespace culprit {

enum class Outcome {
  Failed,
  Passed,
  Hidden, ///< The build could not have shown the failure.
};

struct Observation {
  int lane = 0; ///< One step of one builder.
  std::string builder;
  StepRun run;
  Outcome outcome = Outcome::Hidden;
  bool assumed = false;  ///< No build: a pass taken for granted between a revert and its reland.
  std::string_view test; ///< As this lane names it: a suite's name may hold the platform.
  int stands_for = 1;    ///< A lane's oldest pass also stands for those before it.
};

/// The outcome of a run that did not show the track. A red step counts as a pass only if it
/// finished `lit_runs_needed` runs of lit, and the track's test did not fail in some other way.
Outcome outcome_without_failure(const StepRun &run, int lit_runs_needed, bool same_test_failed);

/// Drops hidden observations, and puts the rest in the branch's order.
void sort_observations(std::vector<Observation> &observations);

/// An unbroken run of failures. The pointers point into the observations.
struct Episode {
  std::vector<const Observation *> failures; ///< In the branch's order.
  const Observation *last_pass = nullptr;    ///< The newest pass before it, on a lane that failed.
  const Observation *first_recovery = nullptr; ///< The first pass on a lane that had failed.
  const Observation *end = nullptr;            ///< The first such pass after the last failure.
  /// On every lane, another repository's checkout moved between the last pass and the failure.
  bool outside_changed = true;

  Position first_fail() const { return failures.front()->run.position; }
  Position last_fail() const { return failures.back()->run.position; }
};

std::vector<Episode> find_episodes(const std::vector<Observation> &sorted);

/// What the builds say about an episode, apart from where it lies.
struct Pattern {
  int failing_builds = 1, failing_builders = 1;
  bool outside_changed = false;
  bool outside_known = false;  ///< A failing build names the revision of another repository.
  bool lone_worker = false;    ///< One worker showed all of it, and its siblings have yet to try.
  std::string stale_worker;    ///< Keeps failing while its siblings pass.
  bool failing_before = false; ///< Another builder has been failing so since before the range.
  /// The track's other unexplained failures, and the passes among all of them.
  int other_failures = 0, passes_between = 0;
  /// The same two counts on the episode's own lanes, whose rate may be higher.
  int own_failures = 0, own_passes = 0;
  int passes_before = 0; ///< On its own lanes, before the first of all those failures.
  int passes_after = 0;  ///< On its own lanes, up to the track's next failure.
  int failing_workers = 1;
  int spared_lanes = 0; ///< Have shown the track at other times, and passed amid these failures.
};

/// How far an episode has been put down to a commit.
enum class Explanation { None, Probable, Proven };

/// `explanations` go with `episodes`, which are all of the track's. Empty judges `episode` alone.
Pattern find_pattern(const Episode &episode, const std::vector<Episode> &episodes,
                     const std::vector<Explanation> &explanations,
                     const std::vector<Observation> &sorted);

/// Passes that end `episode` at `position`, for the lanes that have failed before it.
std::vector<Observation> assume_passes(const Episode &episode, Position position);

} // namespace culprit
