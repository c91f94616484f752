// resources.h - What the server's connections share. Only its one I/O thread touches this.
#pragma once
#include "server/http/fair_queue.h"
#include "server/http/quota.h"
#include "server/http/rate_limit.h"
#include "server/http/server.h"

#include <boost/asio/thread_pool.hpp>

namespace culprit {

/// Threads for one kind of work, so that it never waits for another kind.
struct Lane {
  explicit Lane(size_t count) : queue(count), threads(count) {}
  FairQueue queue;
  boost::asio::thread_pool threads;
};

struct Resources {
  Resources(const HttpHandlers &routes, size_t most_connections)
      : handlers(routes), connections(most_connections, Quota::Greediest::LosesItsIdlest),
        streams(most_connections / 2) {}

  const HttpHandlers &handlers;
  Quota connections, streams;
  /// Memory. Writers are trusted and wait for it, while a stranger's is taken back when needed.
  FairQueue small_writes{limits::small_writes}, large_writes{limits::large_writes};
  Quota small_public{limits::small_public}, large_public{limits::large_public};
  RateLimit triage_rate{limits::triage_burst, limits::triage_rate};
  /// Small writes mostly wait for the disk, and those that wait together share one commit.
  Lane read_lane{4}, stream_lane{1}, scan_lane{1}, triage_lane{1}, small_write_lane{16},
      large_write_lane{2};
  std::vector<char> scratch = std::vector<char>(256 * limits::kibibyte);
  bool stopping = false;
};

} // namespace culprit
