// incident.h - Failures grouped by their cause.
#pragma once
#include "parsers/failure.h"
#include "storage/records/build.h"
#include "storage/records/verdict.h"

#include <limits>

namespace culprit {

enum class IncidentState { Open, Reverted, Fixed, Disabled, Quiet };
constexpr std::array<std::string_view, 5> names(IncidentState /*tag*/) {
  return {"open", "reverted", "fixed", "disabled", "quiet"};
}

constexpr Position no_start = -1;
constexpr Position no_end = std::numeric_limits<Position>::max();

/// The judgement of one unbroken run of one signature's failures across the builders.
struct Finding {
  Id id = 0, incident = 0;
  std::string track; ///< See server/triage/track.h.
  std::string key;   ///< Findings with equal keys form one incident.
  IncidentState state = IncidentState::Open;
  Cause cause = Cause::Unknown;
  double confidence = 0;
  /// The blamed commit, if this finding's own evidence for it is strong.
  std::string proven_commit;
  std::string revert; ///< The commit that reverted the blamed one.
  std::string fix;    ///< The commit that mended or disabled it, where one stands out.
  bool fix_related =
      false;           ///< That names the blamed commit, or changes one of its files or the test.
  std::string symptom; ///< See server/triage/track.h.
  std::string stale_worker;
  bool intermittent = false; ///< It is a spell: see server/triage/spell.h.
  Position last_pass = no_start, first_fail = 0, last_fail = 0, next_pass = no_end;
  Time first_seen = 0, last_seen = 0;
  Id first_build = 0, first_failure = 0;
  std::int64_t followers = 0; ///< Those of its first failure.
  bool audible = false;       ///< A red build of a builder that is not tagged `silent` showed it.
};

/// One builder's share in an incident.
struct BuilderShare {
  std::string name;
  std::int64_t failing_builds = 0;
  std::int64_t first_number = 0; ///< Its first failing build.
  std::string url;               ///< Of that build.
};

struct Incident {
  Id id = 0;
  std::string key;
  std::optional<Id> merged_into;
  IncidentState state = IncidentState::Open;
  Verdict verdict;
  Failure failure;           ///< The one that the verdict is surest about.
  std::int64_t findings = 0; ///< Runs of failures: tests for a break, recurrences for a flake.
  std::vector<BuilderShare> builders;
  Time first_seen = 0, last_seen = 0;
  std::optional<Commit> revert, reland; ///< Of the blamed commit.
  std::optional<Commit> fix;            ///< What ended a `fixed` or `disabled` one, where known.
  std::vector<std::string> passing; ///< Builders that ran what failed, while it did, and passed.
  std::string configuration;        ///< What sets the failing builders apart: "only with ...".
  Position broken_from = 0, broken_to = 0; ///< Revisions that surely hold the cause.
  std::optional<Time> muted_until;         ///< Wall-clock time. Cleared once that has come.
  bool audible = false;
  bool patient = false; ///< See server/triage/patience.h.
};

/// A failure as it is stored, with the build and step that showed it.
struct StoredFailure {
  Id id = 0, build = 0;
  std::string step;
  Failure failure;
  std::optional<Id> finding;
  std::int64_t followers = 0; ///< The other failures of its crowd: see server/triage/crowds.h.
};

/// One build, seen through one of its steps.
struct StepRun {
  Id build = 0;
  std::string worker, outside;
  Position position = 0;
  Time finished_at = 0;
  Result build_result = Result::Success;
  bool silent = false;          ///< The builder is tagged `silent`.
  bool steps_known = false;     ///< False when only the build's own result has been read.
  std::optional<Result> result; ///< Of the step; nothing when the build did not have it.
  Id step = 0;
  bool has_log = false;
  bool fetchable = false; ///< The Buildbot has not yet been asked for this step's log.
  bool truncated = false;
  int finished_lit_runs = 0;
  bool other_trouble = false; ///< The step also failed for something that is no lit test.
};

/// How often a builder has flaked lately, on tracks other than a given one.
struct FlakeCounts {
  int builds = 0;
  int flakes = 0; ///< Distinct tracks.
  int kin = 0;    ///< Those of them with a given symptom.
};

/// Where a track's failure was seen.
struct Sighting {
  Id failure = 0, build = 0;
  std::string builder, step, worker, test;
  Position position = 0;
  std::optional<Id> finding;
  std::int64_t followers = 0;
};

} // namespace culprit
