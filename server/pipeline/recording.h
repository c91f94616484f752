// recording.h - The third stage: saves findings and regroups incidents.
#pragma once
#include "server/pipeline/judging.h"

namespace culprit {

/// Dequeues the judged tracks, and queues the comments that may have to change.
void record_findings(Db &db, std::vector<JudgedTrack> tracks, const Layout &layout);

} // namespace culprit
