// server.h - The HTTP server: connections, limits and timeouts. It knows no route.
//
// One thread moves bytes, and a pool runs the handlers, so a slow handler stalls no connection. It
// is written with callbacks, because g++ 12 destroys some temporaries twice inside `co_await`.
#pragma once
#include "server/http/message.h"

#include <functional>
#include <memory>

namespace culprit {

struct Admission {
  size_t body_limit = 0;
  bool slow = false; ///< Runs on the one thread for slow work, where it cannot crowd out the rest.
};

struct HttpHandlers {
  /// Sees a request before its body is read, and may throw HttpError to refuse it at once.
  std::function<Admission(const Request &)> admit;
  std::function<Response(const Request &)> respond;
};

class HttpServer {
public:
  /// Listens on "HOST:PORT"; port 0 picks a free one. Throws std::runtime_error with the cause.
  explicit HttpServer(const std::string &address);
  ~HttpServer();

  /// "http://HOST:PORT", with the port that was got.
  std::string url() const;

  /// Serves until SIGINT or SIGTERM, then lets the running handlers finish.
  void run(const HttpHandlers &handlers);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace culprit
