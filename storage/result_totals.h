// result_totals.h - Running totals of the builds that ran to a result, so that a rate over months
// reads no builds.
#pragma once
#include "storage/records/period.h"
#include "storage/sqlite.h"

namespace culprit {

void count_result(Db &db, std::string_view builder, Time finished_at);

/// From the start of the quarter of a day that holds `since`.
std::int64_t count_results_since(Db &db, std::string_view builder, Time since);
/// For each period.
std::vector<std::int64_t> count_results(Db &db, std::string_view builder, const Periods &periods);

} // namespace culprit
