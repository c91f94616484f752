// fair_queue.h - A line for threads or memory, in which clients take turns.
//
// A client's requests keep their order, and each round serves one request of every client. So a
// newcomer waits for one request of a client that has queued hundreds.
#pragma once
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>

namespace culprit {

class FairQueue {
public:
  /// Dropping it leaves the line, or gives back what was granted.
  using Ticket = std::shared_ptr<void>;

  explicit FairQueue(size_t supply) : supply_(supply) {}

  /// Calls `granted`, perhaps at once, when `amount` is free and it is this request's turn. An
  /// amount beyond the supply takes all of it. `granted` must not use the queue.
  Ticket join(const std::string &client, size_t amount, std::function<void()> granted);

private:
  struct Entry {
    std::string client;
    size_t amount = 0;
    std::uint64_t round = 0;
    std::function<void()> granted; ///< Empty once it was called.
  };

  void advance();

  size_t supply_, used_ = 0;
  std::uint64_t round_ = 0;
  std::list<Entry> waiting_, served_; ///< The waiting ones are ordered by round.
};

} // namespace culprit
