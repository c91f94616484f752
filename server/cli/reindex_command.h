// reindex_command.h - `culprit reindex`: parses the stored logs again.
#pragma once
#include "server/config/config.h"

namespace culprit {

void run_reindex(const Config &config);

} // namespace culprit
