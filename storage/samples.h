// samples.h - Queries for the plots of builders and flakes.
#pragma once
#include "storage/records/period.h"
#include "storage/sqlite.h"

namespace culprit {

std::vector<BuildSample> load_samples(Db &db, std::string_view builder, const Periods &periods);
/// For each period, how many builds showed the incident.
std::vector<std::int64_t> count_showings(Db &db, Id incident, const Periods &periods);

} // namespace culprit
