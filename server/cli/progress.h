// progress.h - One line on standard error that says what a slow command is doing.
//
// It appears only on a terminal, and only once the work has taken long enough to notice.
#pragma once
#include <atomic>
#include <mutex>
#include <string>
#include <thread>

namespace culprit {

class Progress {
public:
  explicit Progress(std::string task);

  /// Moves on to another task, with no bytes read.
  void start(std::string task);
  void add_bytes(size_t bytes) { bytes_ += bytes; }

private:
  void show(const std::stop_token &stop);

  std::mutex mutex_;
  std::string task_;
  std::atomic<size_t> bytes_ = 0;
  std::jthread thread_; ///< Last, so that it erases its line and ends before the rest goes.
};

} // namespace culprit
