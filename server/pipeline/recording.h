// recording.h - The third stage: saves findings, regroups incidents and records comments.
#pragma once
#include "server/pipeline/judging.h"

namespace culprit {

/// Dequeues the judged tracks, and queues the comments that may have to change.
void record_findings(Db &db, std::vector<JudgedTrack> tracks, const Layout &layout);

/// Decides the queued comments. `dashboard_url` may be empty.
void record_comments(Db &db, const std::string &dashboard_url);

} // namespace culprit
