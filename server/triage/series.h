// series.h - Cuts time into periods that a plot can show, and sums builds over them.
#pragma once
#include "storage/records/period.h"

namespace culprit {

/// `days` of hours, quarter days or days. The last period holds `now`. They begin at round times,
/// so that a period's counts do not shift as time passes.
Periods periods_until(Time now, int days);

/// Samples outside the periods are left out.
std::vector<HealthPeriod> health_series(const std::vector<BuildSample> &samples,
                                        const Periods &periods);

} // namespace culprit
