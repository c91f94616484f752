// reception.h - Chooses the queued build that is taken in next.
//
// Builds are taken in the order in which they came, with one exception. While a log takes more
// than a tenth of a second to read, the small builds of other builders may pass it.
#pragma once
#include "server/pipeline/intake.h"

#include <future>

namespace culprit {

class Reception {
public:
  Reception(Store &store, const History &history, const ParseOptions &options)
      : store_(store), history_(history), options_(options) {}

  /// Takes in at most one build, or sets it aside if that throws. False once none is queued.
  bool take_next();

private:
  void take(Id id, const std::function<Reading()> &read);
  bool is_deadly(Id id);

  Store &store_;
  const History &history_;
  const ParseOptions &options_;
  bool has_begun_ = false;
  Id large_build_ = 0;
  std::future<Reading> large_reading_; ///< Valid while that build is being read.
};

} // namespace culprit
