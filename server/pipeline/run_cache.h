// run_cache.h - Each builder's recent builds, which every one of its tracks is judged against.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

#include <map>
#include <span>

namespace culprit {

class RunCache {
public:
  /// The builder's builds at `since` or later and the 200 before them, in the branch's order. Valid
  /// until the next call.
  std::span<const StepRun> runs(Db &db, const std::string &builder, const std::string &step,
                                Position since);

  /// The builder's builds at `position` or later have changed.
  void forget_from(const std::string &builder, Position position);
  void clear();

private:
  struct Lane {
    std::vector<StepRun> runs;
    Position since = no_end;   ///< The earliest that `runs` was loaded for.
    Position changed = no_end; ///< From here on, `runs` is out of date.
  };
  std::map<std::string, std::map<std::string, Lane>> lanes_; ///< By builder and step.
  std::int64_t size_ = 0;
};

} // namespace culprit
