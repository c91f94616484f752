#include "server/buildbot/http_client.h"

#include <fmt/core.h>

namespace culprit {

Fetch make_http_client(std::stop_token stop) {
  constexpr std::chrono::seconds timeout(300);
  return [send = make_transport(std::move(stop), timeout)](const std::string &url) {
    HttpReply reply = send({.url = url, .headers = {{"Accept", "application/json"}}});
    if (reply.status == 200)
      return std::move(reply.body);
    if (!reply.redirect.empty())
      throw FetchError("it redirects elsewhere; give the address that it leads to");
    throw FetchError(fmt::format("it answered with HTTP status {}{}", reply.status,
                                 reply.status == 404 ? ", so it has no Buildbot API there" : ""),
                     reply.retry_after);
  };
}

} // namespace culprit
