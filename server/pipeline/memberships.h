// memberships.h - Which of one build's failures belong to a crowd that still goes on.
#pragma once
#include "storage/records/build.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

class Memberships {
public:
  /// `build` has the placement that it is about to get.
  Memberships(Db &db, const Build &build) : db_(db), build_(build) {}

  /// Empty if there is none.
  std::string crowd_of(const std::string &track);

private:
  bool load_goes_on(const std::string &crowd) const;

  Db &db_;
  const Build &build_;
  std::map<std::string, bool> goes_on_;
};

} // namespace culprit
