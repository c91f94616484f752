// rosters.h - Did this step really run this test? Answers are read from stored logs, and kept.
#pragma once
#include "parsers/test_roster.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

class Rosters {
public:
  /// `step` has a log.
  TestStanding standing(Db &db, Id step, const std::string &test);

private:
  /// Many tests that broke together ask about the same few logs.
  std::map<Id, TestRoster> rosters_;
  std::map<std::pair<Id, std::string>, TestStanding> answers_;
};

} // namespace culprit
