// screening.h - Finds the queued track, if any, whose judging killed the last process.
#pragma once
#include "server/pipeline/judging.h"
#include "storage/store.h"

#include <stop_token>

namespace culprit {

/// Judges each queued track alone and saves no verdict. One that several processes have died on is
/// set aside instead, or the daemon would never get past it.
void screen_tracks(Store &store, Workbench &bench, RunCache &runs, const std::stop_token &stop);

} // namespace culprit
