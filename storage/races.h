// races.h - Queries on the flakes that ThreadSanitizer has shown.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

/// Those that began in `build`, or in its builder's builds before it, `builds` in all. Each has
/// only its track, its symptom and its key.
std::vector<Finding> recent_races(Db &db, Id build, int builds);

} // namespace culprit
