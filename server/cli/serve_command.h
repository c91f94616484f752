// serve_command.h - `culprit serve`: wires the parts of the daemon together, and runs them.
#pragma once
#include "server/config/config.h"

namespace culprit {

/// Returns after SIGINT or SIGTERM.
void run_serve(const Config &config);

} // namespace culprit
