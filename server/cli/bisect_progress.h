// bisect_progress.h - A running bisection, as a person follows it in a terminal.
#pragma once
#include "server/bisect/run/local_bisection.h"

namespace culprit {

/// Prints to standard error.
class BisectProgress {
public:
  /// `commits` are by point.
  BisectProgress(const Search &search, const std::vector<Commit> &commits)
      : search_(search), commits_(commits) {}

  void print_start(int point);
  void print_result(const FinishedProbe &probe);
  /// The leading suspects and the runs left, on one line.
  void print_standing();

private:
  const Search &search_;
  const std::vector<Commit> &commits_;
  int started_ = search_.total().results() + search_.total().skips;
  std::optional<int> left_;
  std::chrono::steady_clock::time_point next_estimate_;
};

} // namespace culprit
