// channel.h - Single requests to GitHub, made the way that it asks for.
//
// One request at a time, writes spaced out, nothing while a rate limit holds, and the token sent to
// the configured host alone. For one thread, except that any may ask for the status.
#pragma once
#include "server/config/github_config.h"
#include "server/github/replies.h"

#include <mutex>

namespace culprit::github {

/// Thrown in place of an Error when the daemon stops during a request.
struct Stopping {};

class Channel {
public:
  Channel(const GitHubConfig &config, const std::stop_token &stop);

  /// Returns a 2xx or 304 reply, after any redirects, or throws Error. `bearer` may be empty.
  HttpReply send(HttpRequest request, const std::string &bearer);

  /// Returns once the next write may go out.
  void await_write();
  /// Makes no request before `time`.
  void hold_until(Instant time);
  /// The same, because of a rate limit.
  void limit_until(Instant time);

  struct Status {
    std::optional<Quota> quota;
    Instant held_until = 0, limited_until = 0;
    std::string last_error; ///< Of the last request that failed, however long ago.
    Instant last_error_at = 0;
  };
  Status status() const;

private:
  HttpReply exchange(HttpRequest &request);
  void note_quota(const HttpReply &reply);
  [[noreturn]] void fail(Trouble trouble, const HttpRequest &request, const std::string &bearer,
                         const std::string &why);

  const GitHubConfig &config_;
  std::stop_token stop_;
  Transport transport_;
  std::chrono::steady_clock::time_point last_write_;
  int limits_in_a_row_ = 0;
  mutable std::mutex status_mutex_;
  Status status_;
};

} // namespace culprit::github
