// runners.h - The runners that a config describes.
#pragma once
#include "server/bisect/run/bisector.h"
#include "server/config/config.h"

namespace culprit {

/// Throws if the rest of the config cannot carry out its [bisect] table.
void check_runners(const Config &config);
/// Throws if a runner's program, builder or scheduler is not there. It runs and forces nothing.
void try_runners(const Config &config);

/// `branch` is the watched one. Requests give up when `stop` is requested.
Runners make_runners(const Config &config, const std::string &branch, Store &store,
                     Pipeline &pipeline, const std::stop_token &stop);

} // namespace culprit
