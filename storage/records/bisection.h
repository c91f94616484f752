// bisection.h - A search for an incident's commit, and the builds that it asks for.
#pragma once
#include "storage/records/incident.h"

namespace culprit {

/// `git bisect`'s words.
enum class ProbeResult { Good, Bad, Skip };
constexpr std::array<std::string_view, 3> names(ProbeResult /*tag*/) {
  return {"good", "bad", "skip"};
}

enum class BisectionState {
  Running,
  Settled,   ///< The probes gave an answer.
  Unneeded,  ///< The incident was decided otherwise, or is over.
  Stopped,   ///< By a person.
  Exhausted, ///< It has had as many probes as one bisection may.
  Failed,    ///< Its runner cannot be used, or does not show the failure.
};
constexpr std::array<std::string_view, 6> names(BisectionState /*tag*/) {
  return {"running", "settled", "unneeded", "stopped", "exhausted", "failed"};
}

/// Incidents merge and split, so a bisection belongs to failures rather than to an incident's id.
struct Bisection {
  Id id = 0;
  std::string runner;
  BisectionState state = BisectionState::Running;
  std::string note; ///< A sentence: why it ended, or what holds it up.
  bool by_person = false, deterministic = false;
  std::string track; ///< The one that probes are chosen for.
  Id build = 0;      ///< The first that showed it.
  std::string good, bad;
  std::int64_t most_probes = 0;
  Time started_at = 0; ///< Wall-clock time.

  /// From the last judgement of the track. The prior is by point, and empty before the first.
  std::vector<double> prior;
  bool crosses_build_files = false;
};

enum class ProbeState {
  Planned, ///< Stored before it is asked for, so that a crash cannot hide a request.
  Waiting,
  Running,
  Built, ///< Its build has yet to be taken in.
  Done,
  Cancelling,
  Cancelled,
  Lost, ///< It ended without saying anything about its commit.
};
constexpr std::array<std::string_view, 8> names(ProbeState /*tag*/) {
  return {"planned", "waiting", "running", "built", "done", "cancelling", "cancelled", "lost"};
}

struct Probe {
  Id id = 0, bisection = 0;
  std::string commit;
  ProbeState state = ProbeState::Planned;
  Time asked_at = 0; ///< Wall-clock time.
  std::string builder;
  std::optional<Id> request;          ///< The Buildbot's `buildrequestid`.
  std::optional<std::int64_t> number; ///< Of its build, once that has started.

  /// Whether a result is still expected.
  bool is_pending() const { return state < ProbeState::Done; }
  /// Whether it takes up one of its runner's places.
  bool is_open() const { return is_pending() || state == ProbeState::Cancelling; }
  bool operator==(const Probe &) const = default;
};

/// A finished probe's build, seen for one track.
struct ProbeRun {
  Id probe = 0;
  Position position = 0;
  StepRun run; ///< Of the step in which probes have shown the track, or else the fleet has.
  bool showed = false, same_test_failed = false;
};

} // namespace culprit
