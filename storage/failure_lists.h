// failure_lists.h - A page of a build's or an incident's failures, of which there may be thousands.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

struct ListedFailure {
  Id cursor = 0; ///< The `after` that continues behind this one.
  StoredFailure stored;
  std::string builder;
  std::int64_t number = 0;
  std::optional<Id> incident;
};

struct FailureFilter {
  std::optional<std::string> text, step;
  std::optional<Id> incident;
  Id after = 0;
  std::int64_t limit = -1; ///< Negative for all.
};

/// In the order of the logs.
std::vector<ListedFailure> list_build_failures(Db &db, Id build, const FailureFilter &filter);
/// The first failure of each finding of `filter.incident`.
std::vector<ListedFailure> list_incident_failures(Db &db, const FailureFilter &filter);

std::int64_t count_build_failures(Db &db, Id build);
/// Oldest first.
std::vector<Id> incidents_of_build(Db &db, Id build, int limit);

} // namespace culprit
