// track_history.h - Loads the stretch of one track that new facts can change.
#pragma once
#include "server/triage/episodes.h"
#include "storage/queues.h"

#include <map>

namespace culprit {

struct TrackHistory {
  std::vector<Finding> findings; ///< The stored ones that a new judgement replaces.
  bool failed_earlier = false;   ///< An older finding was a flake.
  std::vector<Sighting> sightings;
  std::vector<std::string> lane_steps;   ///< The step's name, by lane.
  std::vector<Observation> observations; ///< Sorted.
  /// Indexes into `sightings`, by lane and build.
  std::multimap<std::pair<int, Id>, size_t> sightings_of;
};

/// Reads within one snapshot, in which the tracks of one builder share its list of builds.
class TrackLoader {
public:
  explicit TrackLoader(Db &db) : db_(db) {}
  TrackHistory load(const QueuedTrack &queued);

private:
  Position load_window(TrackHistory &history, const QueuedTrack &queued);
  void observe_lane(TrackHistory &history, int lane, const Sighting &first, Position since,
                    const Failure &sample);

  Db &db_;
  std::map<std::tuple<std::string, std::string, Position>, std::vector<StepRun>> runs_;
};

} // namespace culprit
