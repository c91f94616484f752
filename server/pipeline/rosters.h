// rosters.h - Did this step really run this test? Answers are read from stored logs, and kept.
#pragma once
#include "parsers/test_roster.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

class Rosters {
public:
  /// True only if the run's log shows that it did not run the test.
  bool skipped(Db &db, const StepRun &run, const std::string &test);

private:
  /// Many tests that broke together ask about the same few logs.
  std::map<Id, TestRoster> rosters_;
  std::map<std::pair<Id, std::string>, bool> answers_;
};

} // namespace culprit
