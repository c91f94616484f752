// patience.h - Which incidents can be brought up to date for many builds at once.
//
// Judging an incident takes longer the more builds show it, while each further build tells less.
// So when builds are queued, the news of a large and settled incident is collected for some minutes
// of the lab's clock. With an empty queue nothing waits.
#pragma once
#include "storage/records/incident.h"

namespace culprit {

/// `told`: it has a comment.
inline bool is_patient(const Incident &incident, bool told) {
  constexpr std::int64_t large = 30;
  constexpr std::int64_t old = 200; // What so many builds did not settle, the next one will not.
  std::int64_t builds = 0;
  for (const BuilderShare &share : incident.builders)
    builds += share.failing_builds;
  const bool settled = told || incident.state == IncidentState::Reverted;
  return builds >= old || (settled && builds * incident.findings >= large);
}

/// Whether the comment may have to change by more than its list of builders.
inline bool is_turning_point(const Incident &before, const Incident &after) {
  return before.verdict.cause != after.verdict.cause || before.state != after.state ||
         before.audible != after.audible;
}

} // namespace culprit
