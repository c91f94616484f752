// serve_command.h - `culprit serve` and `culprit demo`: they wire the parts together and run them.
#pragma once
#include "server/config/config.h"

namespace culprit {

/// Both return after SIGINT or SIGTERM.
void run_serve(const Config &config);
void run_demo(const std::string &listen);

} // namespace culprit
