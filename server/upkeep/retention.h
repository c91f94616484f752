// retention.h - Bounds the disk by dropping logs, oldest first. Nothing else is ever dropped.
//
// A log goes when it is too old or the logs are too large. One that people may still need goes only
// for size, and only when no other is left.
#pragma once
#include "server/config/upkeep_config.h"
#include "storage/store.h"

#include <stop_token>

namespace culprit {

/// Drops what is due at each interval, until stopped. It yields to triage, whose findings tell
/// which logs matter. Outlives errors.
void run_retention(Store &store, const RetentionConfig &limits,
                   std::chrono::duration<double> interval, const std::stop_token &stop);

} // namespace culprit
