#include "server/pipeline/rosters.h"

#include "storage/logs.h"

namespace culprit {

bool Rosters::skipped(Db &db, const StepRun &run, const std::string &test) {
  constexpr size_t most_rosters = 4;
  constexpr size_t most_answers = 100'000;
  if (!run.has_log)
    return false;
  if (const auto known = answers_.find({run.step, test}); known != answers_.end())
    return known->second;
  if (answers_.size() >= most_answers)
    answers_.clear();
  if (!rosters_.contains(run.step)) {
    if (rosters_.size() >= most_rosters)
      rosters_.erase(rosters_.begin());
    TestRoster &roster = rosters_[run.step];
    read_log(db, run.step, [&](std::string_view bytes) { roster.feed(bytes); });
  }
  return answers_[{run.step, test}] = rosters_[run.step].standing(test) == TestStanding::NotRun;
}

} // namespace culprit
