// http_client.h - GET requests over one kept-alive connection, through libcurl.
#pragma once
#include <chrono>
#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace culprit {

/// A request that failed, or a reply that makes no sense.
struct FetchError : std::runtime_error {
  explicit FetchError(const std::string &why, std::chrono::seconds wait = {})
      : std::runtime_error(why), retry_after(wait) {}
  std::chrono::seconds retry_after; ///< What the server asked for, if anything.
};

/// Returns the body of a 200 reply, or throws FetchError.
using Fetch = std::function<std::string(const std::string &url)>;

/// Redirects are not followed, so no host is contacted but the one that the operator named.
/// A request gives up when `stop` is requested. For one thread at a time.
Fetch make_http_client(std::stop_token stop);

} // namespace culprit
