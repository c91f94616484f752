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

struct CrowdMember {
  std::string track, crowd, test;
};
void save_member(Db &db, const CrowdMember &member);
/// The crowd that the track was last put in, or "".
std::string crowd_of(Db &db, std::string_view track);

} // namespace culprit
