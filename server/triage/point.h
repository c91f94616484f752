// point.h - One signal, as found between a failure and a commit.
#pragma once
#include "server/triage/signals.h"
#include "storage/records/verdict.h"

namespace culprit {

struct Point {
  const Signal *signal = nullptr;
  std::vector<std::string> details; ///< What fills the signal's sentence.
  double amount = 1;                ///< The power that the signal's factor is raised to.
  bool diluted = false;             ///< Chance may well explain it, so it is never strong.
  std::optional<Exhibit> exhibit;

  explicit operator bool() const { return signal != nullptr; }
  bool is(const Signal &other) const { return signal == &other; }
  bool strong() const { return signal && signal->strength == Strength::Strong && !diluted; }
  /// For signals that exclude each other: whether `other` would take this one's place.
  bool yields_to(const Signal &other) const { return !signal || other.estimate > signal->estimate; }
  void offer(Point other) {
    if (other && yields_to(*other.signal))
      *this = std::move(other);
  }
};

} // namespace culprit
