#include "server/triage/series.h"

namespace culprit {

Periods periods_until(Time now, int days) {
  const int per_day = days <= 2 ? 24 : days <= 14 ? 4 : 1;
  const Time width = seconds_per_day / per_day;
  const int count = days * per_day;
  return {(now / width + 1 - count) * width, width, count};
}

std::vector<HealthPeriod> health_series(const std::vector<BuildSample> &samples,
                                        const Periods &periods) {
  std::vector<HealthPeriod> series(periods.count);
  std::vector<std::vector<Time>> lags(periods.count);
  for (const BuildSample &sample : samples) {
    if (sample.finished_at < periods.start || sample.finished_at >= periods.end())
      continue;
    const Time index = (sample.finished_at - periods.start) / periods.width;
    HealthPeriod &period = series[index];
    ++period.builds;
    period.failed_builds += sample.failed ? 1 : 0;
    period.flaky_builds += sample.flaky ? 1 : 0;
    period.machine_faults += sample.machine_fault ? 1 : 0;
    if (sample.lag)
      lags[index].push_back(*sample.lag);
  }
  for (int index = 0; index < periods.count; ++index) {
    series[index].start = periods.start + index * periods.width;
    std::ranges::sort(lags[index]);
    if (!lags[index].empty())
      series[index].lag_seconds = lags[index][lags[index].size() / 2];
  }
  return series;
}

} // namespace culprit
