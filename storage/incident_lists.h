// incident_lists.h - A page of the incidents that meet a filter.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

struct IncidentFilter {
  std::optional<IncidentState> state;
  std::optional<Cause> cause;
  std::optional<std::string> builder, area;
  Id below_id = no_end;
  int limit = 0;
  std::optional<Time> since; ///< Last seen then or later.
  std::optional<bool> muted;
  /// In a test's name, or in the text of the leading failure or of one of the newest 10. Only open
  /// incidents and the newest 1,000 are searched.
  std::optional<std::string> text;
};
/// Newest first, without the merged ones.
std::vector<Id> list_incident_ids(Db &db, const IncidentFilter &filter);
std::vector<Incident> list_incidents(Db &db, const IncidentFilter &filter);

} // namespace culprit
