// configure_logs.h - Finds the builds whose logs say how a builder is configured.
#pragma once
#include "storage/records/basics.h"
#include "storage/sqlite.h"

namespace culprit {

struct LoggedStep {
  Id build = 0;
  std::string name;
};

/// The steps with a stored log among the builder's `limit` builds on each side of `number`. Earlier
/// builds come first, and on each side the nearest.
std::vector<LoggedStep> logged_steps_near(Db &db, std::string_view builder, std::int64_t number,
                                          int limit);

/// Changes whenever the builder gets another build, or this build another log.
std::string log_stamp(Db &db, Id build);

/// The names of the steps of which the builder has ever sent a log.
std::vector<std::string> logged_step_names(Db &db, std::string_view builder);

} // namespace culprit
