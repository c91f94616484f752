#include "server/pipeline/run_cache.h"

#include "storage/builds.h"

namespace culprit {
namespace {

/// How many builds before a failure are searched for its last pass.
constexpr int earlier_builds = 200;
constexpr std::int64_t most_runs = 150'000; // About 30 MB.

auto first_at(std::vector<StepRun> &runs, Position position) {
  return std::ranges::lower_bound(runs, position, {}, &StepRun::position);
}

} // namespace

std::span<const StepRun> RunCache::runs(Db &db, const std::string &builder, const std::string &step,
                                        Position since) {
  if (size_ > most_runs)
    clear();
  Lane &lane = lanes_[builder][step];
  std::vector<StepRun> &runs = lane.runs;
  const std::int64_t size_before = std::ssize(runs);
  if (since < lane.since || lane.changed < lane.since) {
    runs = load_step_runs(db, builder, step,
                          start_of_builds_before(db, builder, since, earlier_builds));
    lane.since = since;
  } else if (lane.changed != no_end) {
    std::vector<StepRun> fresh = load_step_runs(db, builder, step, lane.changed);
    runs.erase(first_at(runs, lane.changed), runs.end());
    std::ranges::move(fresh, std::back_inserter(runs));
  }
  lane.changed = no_end;
  size_ += std::ssize(runs) - size_before;

  const auto first = first_at(runs, since);
  return {first - runs.begin() <= earlier_builds
              ? runs.begin()
              : first_at(runs, first[-earlier_builds - 1].position),
          runs.end()};
}

void RunCache::forget_from(const std::string &builder, Position position) {
  for (auto &[step, lane] : lanes_[builder])
    lane.changed = std::min(lane.changed, position);
}

void RunCache::clear() {
  lanes_.clear();
  size_ = 0;
}

} // namespace culprit
