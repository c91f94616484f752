// demo_command.h - `culprit demo`: serves the sample lab.
#pragma once
#include <string>

namespace culprit {

/// Returns after SIGINT or SIGTERM.
void run_demo(const std::string &listen);

} // namespace culprit
