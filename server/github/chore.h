// chore.h - When recurring work is due: after its interval, or after a growing pause if it failed.
#pragma once
#include "server/github/clock.h"
#include "server/github/replies.h"
#include "server/triage/posting.h"

namespace culprit::github {

class Chore {
public:
  explicit Chore(double retry_seconds) : retry_seconds_(retry_seconds) {}

  /// Runs `work` if it is due, and returns whether it was. `work` returns the seconds until it is
  /// due again. An Error is kept, unless it is a general one.
  template <class Work> bool attempt(Work work) {
    if (wall_clock() < due_)
      return false;
    try {
      const double pause = work();
      due_ = wall_clock() + pause;
      failures_ = 0;
      error_.clear();
    } catch (const Error &error) {
      if (error.is_general())
        throw;
      due_ = wall_clock() + retry_delay(++failures_, retry_seconds_);
      error_ = error.what();
    }
    return true;
  }

  void set_due(Instant time) { due_ = time; }
  /// Empty if the last attempt succeeded.
  const std::string &error() const { return error_; }

private:
  double retry_seconds_;
  Instant due_ = 0;
  int failures_ = 0;
  std::string error_;
};

} // namespace culprit::github
