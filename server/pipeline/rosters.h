// rosters.h - Did this step really run this test? Answers are read from stored logs, and kept.
#pragma once
#include "parsers/test_roster.h"
#include "storage/log_remains.h"
#include "storage/records/incident.h"

#include <map>

namespace culprit {

class Rosters {
public:
  /// `step` has a log, or had one that has expired.
  TestStanding standing(Db &db, Id step, const std::string &test);

private:
  struct Source {
    TestRoster roster;
    std::optional<LogRemains> remains; ///< In its place.
  };
  /// Many tests that broke together ask about the same few logs.
  std::map<Id, Source> rosters_;
  std::map<std::pair<Id, std::string>, TestStanding> answers_;
};

} // namespace culprit
