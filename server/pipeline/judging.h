// judging.h - The second stage: judges the queued tracks. It reads, and saves nothing.
#pragma once
#include "server/pipeline/case_loader.h"
#include "server/pipeline/run_cache.h"
#include "storage/queues.h"
#include "storage/records/bisection.h"

namespace culprit {

struct JudgedEpisode {
  Finding finding; ///< Without its id and its incident.
  Verdict verdict;
  std::vector<Sighting> sightings;
  std::optional<Bisection> bisection; ///< A running one, with its new prior.
};

/// A track with an error or with needed logs has not been judged, and keeps its findings.
struct JudgedTrack {
  std::string track;
  std::vector<Finding> replaced;
  std::vector<JudgedEpisode> episodes;
  std::vector<LogRequest> needed_logs;
  std::string error;
};

std::vector<JudgedTrack> judge_tracks(Db &db, Workbench &bench, RunCache &runs,
                                      const std::vector<QueuedTrack> &queue);

} // namespace culprit
