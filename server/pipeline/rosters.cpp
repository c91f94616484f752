#include "server/pipeline/rosters.h"

#include "storage/logs.h"

namespace culprit {

TestStanding Rosters::standing(Db &db, Id step, const std::string &test) {
  constexpr size_t most_rosters = 4;
  constexpr size_t most_answers = 100'000;
  if (const auto known = answers_.find({step, test}); known != answers_.end())
    return known->second;
  if (answers_.size() >= most_answers)
    answers_.clear();
  if (!rosters_.contains(step)) {
    if (rosters_.size() >= most_rosters)
      rosters_.erase(rosters_.begin());
    TestRoster &roster = rosters_[step];
    read_log(db, step, [&](std::string_view bytes) { roster.feed(bytes); });
  }
  return answers_[{step, test}] = rosters_[step].standing(test);
}

} // namespace culprit
