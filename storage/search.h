// search.h - Queries that find things by what a person knows of them.
#pragma once
#include "storage/records/commit.h"
#include "storage/sqlite.h"

namespace culprit {

struct NumberedBuild {
  std::string builder, url;
  std::int64_t number = 0;
};
/// Every builder's build with this number.
std::vector<NumberedBuild> builds_numbered(Db &db, std::int64_t number);

std::vector<std::string> builders_named_like(Db &db, const std::string &text, int limit);
/// Among the newest 5,000, by title or author. Newest first.
std::vector<Commit> commits_mentioning(Db &db, const std::string &text, int limit);
/// The newest incidents that hold a finding of the track.
std::vector<Id> incidents_of_track(Db &db, std::string_view track, int limit);

} // namespace culprit
