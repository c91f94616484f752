// http_client.h - The GET requests that the Buildbot's client needs.
#pragma once
#include "server/net/transport.h"

namespace culprit {

/// Returns the body of a 200 reply, or throws FetchError.
using Fetch = std::function<std::string(const std::string &url)>;

/// See make_transport().
Fetch make_http_client(std::stop_token stop);

} // namespace culprit
