// reindex.h - Parses the stored logs again, and judges again whatever that changes.
//
// All logs are parsed before anything is judged, so no verdict is made on half of the truth. Each
// step is stored, so an interrupted reindex goes on where it was.
#pragma once
#include "server/pipeline/pipeline.h"

namespace culprit {

struct ReindexProgress {
  std::int64_t builds = 0, done = 0; ///< Of this run.
  std::int64_t changed = 0, held_back = 0;
  bool resumed = false, judging = false;
};

/// Makes no comment that will be posted. Those that are posted already follow their new verdicts.
/// `buildbot` is asked for the logs that a new verdict needs, and may be empty.
ReindexProgress reindex(Store &store, PipelineOptions options, const std::string &buildbot,
                        const std::function<void(const ReindexProgress &)> &report);

/// Throws std::runtime_error if a reindex was begun and not finished.
void require_whole_index(Db &db);

} // namespace culprit
