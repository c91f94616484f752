// track_history.h - Loads the stretch of one track that new facts can change.
#pragma once
#include "server/pipeline/run_cache.h"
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

TrackHistory load_track(Db &db, RunCache &cache, const QueuedTrack &queued);

} // namespace culprit
