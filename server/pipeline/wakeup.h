// wakeup.h - Lets a thread sleep until there is work, some time has passed, or it must stop.
#pragma once
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace culprit {

class Wakeup {
public:
  /// Ends the current wait, or else the next.
  void ring() {
    const std::scoped_lock lock(mutex_);
    rung_ = true;
    condition_.notify_all();
  }

  void wait(const std::stop_token &stop, std::chrono::duration<double> longest) {
    std::unique_lock lock(mutex_);
    condition_.wait_for(lock, stop, longest, [this] { return rung_; });
    rung_ = false;
  }

private:
  std::mutex mutex_;
  std::condition_variable_any condition_;
  bool rung_ = false;
};

} // namespace culprit
