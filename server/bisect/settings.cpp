#include "server/bisect/settings.h"

#include "server/triage/paths.h"

#include <re2/re2.h>

namespace culprit {

const RunnerSettings *BisectSettings::named(std::string_view name) const {
  const auto found = std::ranges::find(runners, name, &RunnerSettings::name);
  return found == runners.end() ? nullptr : &*found;
}

const RunnerSettings *BisectSettings::runner_for(const Incident &incident) const {
  for (const BuilderShare &share : incident.builders)
    for (const RunnerSettings &runner : runners)
      if (matches_any(runner.stands_in_for, share.name))
        return &runner;
  return nullptr;
}

bool BisectSettings::names(std::string_view builder) const {
  return std::ranges::count(runners, builder, &RunnerSettings::builder) > 0;
}

bool BisectSettings::is_probe(const Build &build) const {
  static const RE2 property(R"re("scheduler":\[?"([^"]*)")re", RE2::Latin1);
  return std::ranges::any_of(runners, [&](const RunnerSettings &runner) {
    std::string scheduler;
    return runner.builder == build.builder &&
           (!RE2::PartialMatch(build.properties, property, &scheduler) ||
            scheduler == runner.scheduler);
  });
}

} // namespace culprit
