// discovery.h - Finds the repository that a command is run in.
#pragma once
#include <string>

namespace culprit {

/// The repository around `folder`, as git would find it. Empty if there is none.
std::string find_repository(const std::string &folder);

} // namespace culprit
