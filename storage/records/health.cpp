#include "storage/records/health.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const BuilderHealth &health) {
  out = {{"builds", health.builds},
         {"failed_builds", health.failed_builds},
         {"flaky_builds", health.flaky_builds},
         {"flake_rate", static_cast<double>(health.flaky_builds) /
                            static_cast<double>(std::max<std::int64_t>(health.builds, 1))},
         {"machine_faults", health.machine_faults},
         {"stale_workers", health.stale_workers},
         {"commits_behind", health.commits_behind},
         {"lag_seconds", health.lag_seconds}};
}

void to_json(Json &out, const BlameRecord &record) {
  const std::int64_t confirmed = record.reverted + record.fixed + record.confirmed_by_people;
  out = {{"blames", record.blames},
         {"confirmed", confirmed},
         {"confirmed_by",
          {{"revert", record.reverted},
           {"fix", record.fixed},
           {"person", record.confirmed_by_people}}},
         {"retracted", record.retracted},
         {"unsettled", record.blames - confirmed - record.retracted}};
}

} // namespace culprit
