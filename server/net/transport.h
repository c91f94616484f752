// transport.h - Outbound HTTP over one kept-alive connection, through libcurl.
#pragma once
#include <chrono>
#include <functional>
#include <map>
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

struct HttpRequest {
  std::string method = "GET", url;
  std::map<std::string, std::string> headers;
  std::string body;
};

struct HttpReply {
  int status = 0;
  std::map<std::string, std::string> headers; ///< By lower-case name.
  std::string body;
  std::string redirect;               ///< The absolute address that `Location` names.
  std::chrono::seconds retry_after{}; ///< From either form of `Retry-After`.

  /// Empty if the reply has no such header.
  std::string header(const std::string &name) const;
};

/// Returns the reply, whatever its status, or throws FetchError if none came.
using Transport = std::function<HttpReply(const HttpRequest &)>;

/// Redirects are not followed, so no host is contacted but the one that the caller named.
/// A request gives up after `timeout`, or when `stop` is requested. For one thread at a time.
Transport make_transport(std::stop_token stop, std::chrono::duration<double> timeout);

} // namespace culprit
