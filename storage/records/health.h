// health.h - Counts that tell how a builder, and culprit itself, are doing.
#pragma once
#include "storage/records/basics.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// How far back a builder's health looks.
constexpr Time health_period = 7 * seconds_per_day;

struct BuilderHealth {
  std::int64_t builds = 0, failed_builds = 0;
  std::int64_t flaky_builds = 0, machine_faults = 0; ///< Builds that showed one.
  std::vector<std::string> stale_workers;            ///< They keep failing where siblings pass.
  std::optional<std::int64_t> commits_behind;        ///< From its newest revision to the tip.
  std::optional<Time> lag_seconds; ///< The median from a revision's landing to its result.
};

/// What became of the blames that were told.
struct BlameRecord {
  std::int64_t blames = 0;
  std::int64_t reverted = 0, fixed = 0, confirmed_by_people = 0; ///< Each counts under one only.
  std::int64_t retracted = 0;
};

void to_json(nlohmann::json &out, const BuilderHealth &health);
void to_json(nlohmann::json &out, const BlameRecord &record);

} // namespace culprit
