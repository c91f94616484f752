// workers.h - The daemon's threads, which are all told to stop at the same moment.
#pragma once
#include <functional>
#include <future>
#include <stop_token>
#include <vector>

namespace culprit {

class Workers {
public:
  /// `stop` is what requests that are under way listen to.
  explicit Workers(std::stop_source stop) : stop_(std::move(stop)) {}
  Workers(const Workers &) = delete;
  Workers &operator=(const Workers &) = delete;
  /// Waits a few seconds for the threads, and then ends the process without them. That loses
  /// nothing, since work leaves its queue only in the transaction that saves its result.
  ~Workers();

  void start(std::function<void(const std::stop_token &)> work);

private:
  std::stop_source stop_;
  std::vector<std::future<void>> running_;
};

} // namespace culprit
