// tries.h - Counts of the processes that began with a piece of work, so that one which kills the
// daemon is found out.
#pragma once
#include "storage/sqlite.h"

namespace culprit {

/// After this many, the work is set aside until a clean restart.
constexpr int most_deaths = 3;

/// These note that a process begins, and return how many have.
int count_build_try(Db &db, Id build);
int count_track_try(Db &db, std::string_view track);
void forget_track_tries(Db &db, std::string_view track);
void forget_tries(Db &db);

} // namespace culprit
