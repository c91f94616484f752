// crowds.h - Queries on the failures that are stored and judged behind one of their kind.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

#include <functional>

namespace culprit {

/// A crowd's failures in one step, but for the one that leads them.
struct Followers {
  std::int64_t count = 0;
  std::vector<LogFrame> pages;
};
Followers pack_followers(const std::vector<const Failure *> &failures);
void save_followers(Db &db, Id leader, const Followers &followers);
/// Hands `take` the JSON of each follower but the first `skip`, until it returns false.
void read_followers(Db &db, Id leader, std::int64_t skip,
                    const std::function<bool(std::string_view)> &take);

struct Crowd {
  std::string track;
  std::vector<std::pair<std::string, std::string>> members; ///< Each one's own track and its test.
};
void found_crowd(Db &db, const Crowd &crowd);
/// The crowds that the track is a member of, whether or not they are over.
std::vector<std::string> crowds_of(Db &db, std::string_view track);

/// Whether the last build of the builder before `build` that could have shown the crowd did.
bool was_in_previous_build(Db &db, std::string_view crowd, const Build &build);
/// Whether any other build of that builder has.
bool was_in_other_build(Db &db, std::string_view crowd, const Build &build);

} // namespace culprit
