// trials.h - Cuts one track's history into runs of failures, and gives each its judgement.
#pragma once
#include "server/pipeline/case_loader.h"
#include "server/pipeline/track_history.h"
#include "server/triage/judge.h"
#include "storage/records/bisection.h"

namespace culprit {

/// By the build in which they were first seen.
using Companions = std::map<Id, std::vector<Companion>>;

struct Trial {
  Episode episode;
  std::vector<Sighting> sightings;
  LoadedCase loaded;
  Judgement judgement;
  /// The newest bisection of these failures, with the prior that this judgement gives it.
  std::optional<Bisection> bisection;
  /// The fleet's own verdict, while probes have yet to settle anything. Grouping goes by it, or
  /// every result could split the incident.
  std::optional<Verdict> unprobed;
};

/// The result points into `history`, which may gain passes that are taken for granted.
std::vector<Trial> run_trials(Db &db, Workbench &bench, const std::string &track,
                              TrackHistory &history, const Companions &companions);

} // namespace culprit
