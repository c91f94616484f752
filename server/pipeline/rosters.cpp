#include "server/pipeline/rosters.h"

#include "storage/logs.h"

namespace culprit {
namespace {

TestStanding standing_in(const LogRemains &remains, const std::string &test) {
  if (std::ranges::binary_search(remains.passed, test))
    return TestStanding::Passed;
  return std::ranges::binary_search(remains.not_run, test) ? TestStanding::NotRun
                                                           : TestStanding::Unknown;
}

} // namespace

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
    std::optional<LogRemains> remains = load_remains(db, step);
    Source &source = rosters_[step];
    source.remains = std::move(remains);
    if (!source.remains)
      read_log(db, step, [&](std::string_view bytes) { source.roster.feed(bytes); });
  }
  Source &source = rosters_[step];
  return answers_[{step, test}] =
             source.remains ? standing_in(*source.remains, test) : source.roster.standing(test);
}

} // namespace culprit
