// backup_command.h - `culprit backup` and `culprit restore`.
#pragma once
#include <string>

namespace culprit {

/// Both write a private file that appears whole or not at all, and neither replaces one.
void run_backup(const std::string &data, const std::string &file);
void run_restore(const std::string &file, const std::string &data);

} // namespace culprit
