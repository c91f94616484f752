// incidents.h - Queries on incidents.
#pragma once
#include "storage/records/event.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

/// Reserves an id. save_incident() must fill it in within the same transaction.
Id create_incident(Db &db);
/// Findings with `key` join this incident from now on.
void set_incident_key(Db &db, Id id, std::string_view key);
/// `areas` are those whose pages list the incident.
void save_incident(Db &db, const Incident &incident, const std::vector<std::string> &areas);
/// Saves `passing` and `configuration`, which save_incident() leaves alone.
void save_survey(Db &db, const Incident &incident);
/// Makes `id`, and whatever redirects to it, redirect to `into`.
void merge_incident(Db &db, Id id, Id into);
/// Turns the open incidents with no failure after `time` quiet.
void quiet_incidents_until(Db &db, Time time);

std::optional<Id> find_incident(Db &db, std::string_view key);
std::optional<Incident> load_incident(Db &db, Id id);

/// With its large parts left as the JSON that the API shows, and empty in `plain`.
struct StoredIncident {
  Incident plain;
  std::string busiest_builder; ///< The one with the most failing builds.
  std::string failure, verdict, passing;
  std::string builders, shares; ///< The builders' names, and their BuilderShares.
};
std::optional<StoredIncident> load_stored_incident(Db &db, Id id);

/// Counts the incident's failures by builder, in the order in which the builders joined.
std::vector<BuilderShare> count_builder_shares(Db &db, Id incident);
/// Newest first.
std::vector<Id> builds_of_incident(Db &db, Id incident, int limit);
/// The incidents that have the commit at `position` in the range of a finding.
std::vector<Id> incidents_spanning(Db &db, Position position);

/// The ids and keys of those that were last seen at `since` or later, and have no reland.
std::vector<std::pair<Id, std::string>> reverted_incidents(Db &db, Time since);
/// Those whose mute ends at `time` or earlier.
std::vector<Id> incidents_muted_until(Db &db, Time time);

void add_event(Db &db, Id incident, const Event &event);
/// The newest events, oldest first.
std::vector<Event> load_timeline(Db &db, Id incident, int limit);

} // namespace culprit
