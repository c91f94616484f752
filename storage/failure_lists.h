// failure_lists.h - A page of a build's or an incident's failures, of which there may be thousands.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

#include <functional>

namespace culprit {

struct ListedFailure {
  Id cursor = 0; ///< The `after` that continues behind this one.
  std::string builder, step;
  std::int64_t number = 0;
  std::optional<Id> finding, incident;
  std::string json;           ///< Of the Failure.
  std::int64_t followers = 0; ///< Of its crowd's leader. They come right after that.
  bool follows = false;
  Id leader = 0; ///< The stored failure that it is, or follows.
};

struct FailureFilter {
  std::optional<std::string> text, step;
  std::optional<Id> incident;
  Id after = 0;
  std::int64_t limit = -1; ///< Negative for all.
  bool followers = true;
};

using FailureSink = std::function<void(const ListedFailure &)>;

/// In the order of the logs, but for crowds.
void list_build_failures(Db &db, Id build, const FailureFilter &filter, const FailureSink &sink);
/// The first failure of each finding of `filter.incident`.
void list_incident_failures(Db &db, const FailureFilter &filter, const FailureSink &sink);

std::int64_t count_build_failures(Db &db, Id build);
/// Oldest first.
std::vector<Id> incidents_of_build(Db &db, Id build, int limit);

} // namespace culprit
