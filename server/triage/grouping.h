// grouping.h - One incident per cause, under an id that lasts.
//
// Findings with the same key are one incident. A key changes as evidence arrives (from "first seen
// in this build" to "caused by this commit"), so ids follow the failures rather than the keys.
#pragma once
#include "storage/records/incident.h"

#include <functional>
#include <map>

namespace culprit {

std::string incident_key(const Verdict &verdict, const Failure &failure, std::string_view track,
                         Id first_build);
/// The key of the incident that blames `commit`, and of the one that only suspects it.
std::string blame_key(std::string_view commit);
std::string suspicion_key(std::string_view commit);
/// The commit in a key of either kind.
std::optional<std::string> commit_of_key(std::string_view key);

/// Where one newly judged finding goes, and the incidents that its failures were in.
struct Move {
  std::string key;
  Cause cause = Cause::Unknown;
  std::vector<Id> from;
};

struct Regrouping {
  std::map<std::string, std::optional<Id>> ids; ///< By key. Nothing means a new incident.
  std::map<Id, std::string> merged;             ///< Emptied incidents, and whose key they join.
};

/// `owner` gives the incident that has a key. `is_emptied` tells whether an incident has no
/// findings besides those that are moving.
Regrouping regroup(std::vector<Move> moves,
                   const std::function<std::optional<Id>(const std::string &)> &owner,
                   const std::function<bool(Id)> &is_emptied);

/// An open incident with no failure for this long is quiet.
constexpr Time quiet_after = 7 * seconds_per_day;

/// The finding that speaks for an incident.
const Finding &lead_finding(const std::vector<Finding> &findings);
/// Sets the incident's state, times and counts from its findings.
void summarize(Incident &incident, const std::vector<Finding> &findings, Time now);

} // namespace culprit
