// settings.h - Where the daemon may run probes, and how many.
#pragma once
#include "storage/records/incident.h"

namespace culprit {

/// Either a builder of the Buildbot, or a command.
struct RunnerSettings {
  std::string name;
  std::vector<std::string> stands_in_for; ///< Globs: the builders whose failures it can show.
  std::string builder, scheduler;
  std::string reason = "Narrow down blamelist"; ///< One of the few that LLVM's scheduler accepts.
  std::vector<std::string> command;
  std::int64_t parallel = 1;
  double timeout_minutes = 360;
  bool deterministic = false;
};

struct BisectSettings {
  std::vector<RunnerSettings> runners; ///< None turns bisection off.
  bool automatic = true;
  double wait_minutes = 0; ///< How long the fleet has to decide an incident first.
  std::int64_t daily_probes = 0, probes_per_incident = 0;

  const RunnerSettings *named(std::string_view name) const;
  /// The first that stands in for a builder of the incident.
  const RunnerSettings *runner_for(const Incident &incident) const;
  /// Whether a runner forces this builder.
  bool names(std::string_view builder) const;
  /// Whether the build was forced on a builder that is named for probes, whoever forced it.
  bool is_probe(const Build &build) const;
};

} // namespace culprit
