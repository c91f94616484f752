// replies.h - What GitHub's status codes and headers mean. No I/O and no clock.
#pragma once
#include "server/net/transport.h"
#include "storage/records/post.h"

namespace culprit::github {

enum class Trouble {
  Unknown, ///< No reply, a 5xx, or a reply that makes no sense. A write may have happened.
  Denied,  ///< Any other 4xx, such as a missing permission. It may be granted later.
  Missing, ///< Gone, or hidden from these credentials.
  Invalid, ///< The same request would be refused again.
  Locked,  ///< The thread is.
  Limited, ///< This and the next hold for every request, so none is made for a while.
  Credentials,
};

/// The message is fit for the log and the API.
struct Error : std::runtime_error {
  Error(Trouble kind, const std::string &message) : std::runtime_error(message), trouble(kind) {}
  /// Whether it says nothing about the request that met it.
  bool is_general() const { return trouble == Trouble::Limited || trouble == Trouble::Credentials; }
  Trouble trouble;
};

bool is_json(const HttpReply &reply);

/// For a reply that is no success.
Trouble classify(const HttpReply &reply);
/// GitHub's own words on what is wrong.
std::string complaint(const HttpReply &reply);

/// The primary rate limit.
struct Quota {
  std::int64_t limit = 0, remaining = 0;
  Time reset = 0;
};
std::optional<Quota> read_quota(const HttpReply &reply);

/// How long to make no request after the `in_a_row`th reply that tells of a limit.
double limit_wait(const HttpReply &reply, int in_a_row, Instant now);

/// The address of the next page; empty on the last.
std::string next_link(const HttpReply &reply);

} // namespace culprit::github
