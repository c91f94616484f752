// news.h - What was stored since a client last heard: builds, and entries of timelines.
#pragma once
#include "storage/records/build.h"
#include "storage/records/event.h"
#include "storage/sqlite.h"

namespace culprit {

/// The newest of each that the client knows.
struct NewsCursor {
  Id build = 0, event = 0;
};

struct BuildNews {
  Id id = 0;
  std::string builder;
  std::int64_t number = 0;
  Result result = Result::Success;
};

struct IncidentNews {
  Id id = 0, incident = 0;
  Event event;
};

NewsCursor newest_news(Db &db);
/// Oldest first.
std::vector<BuildNews> builds_after(Db &db, Id build, int limit);
std::vector<IncidentNews> events_after(Db &db, Id event, int limit);

} // namespace culprit
