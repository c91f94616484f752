// bisections.h - Starts and ends the daemon's bisections, and loads what their probes have shown.
#pragma once
#include "server/bisect/probed_verdict.h"
#include "server/bisect/settings.h"
#include "storage/sqlite.h"

namespace culprit {

struct LoadedProbes {
  ProbedRange range;
  std::map<Id, ProbeResult> results; ///< By probe.

  int point_of(Db &db, const Probe &probe) const;
};

/// The results for one track, with the stored prior or else an even one. Nothing if the range is no
/// longer on the branch. `failure` is one of the track's.
std::optional<LoadedProbes> load_probes(Db &db, const Bisection &bisection, std::string_view track,
                                        const Failure &failure);
/// For the bisection's own track. Nothing, too, if that is gone.
std::optional<LoadedProbes> load_probes(Db &db, const Bisection &bisection);

/// Why a bisection of the incident cannot be started, as a sentence; empty if it can.
std::string why_not_startable(const Incident &incident, const BisectSettings &settings);

/// One that was cut short goes on from its results. The incident must be startable.
void start_bisection(Db &db, const Incident &incident, const BisectSettings &settings,
                     bool by_person, Time now);
/// Does nothing unless it is running.
void end_bisection(Db &db, Id id, BisectionState state, const std::string &note);

/// What counts against the daily budget: the probes of the last 24 hours.
std::int64_t probes_today(Db &db, Time now);

} // namespace culprit
