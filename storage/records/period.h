// period.h - Builds counted over equal stretches of time, for plots.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

/// `count` periods of `width` seconds, the first of which begins at `start`.
struct Periods {
  Time start = 0, width = 0;
  int count = 0;
  Time end() const { return start + width * count; }
};

/// What one build adds to its builder's plots.
struct BuildSample {
  Time finished_at = 0;
  bool failed = false, flaky = false, machine_fault = false;
  std::optional<Time> lag; ///< From its revision's landing to its result.
};

struct HealthPeriod {
  Time start = 0;
  std::int64_t builds = 0, failed_builds = 0, flaky_builds = 0, machine_faults = 0;
  std::optional<Time> lag_seconds; ///< The median.
};

/// `times` are within `periods`.
inline std::vector<std::int64_t> count_by_period(const std::vector<Time> &times,
                                                 const Periods &periods) {
  std::vector<std::int64_t> counts(periods.count);
  for (const Time time : times)
    ++counts.at((time - periods.start) / periods.width);
  return counts;
}

} // namespace culprit
