// server.h - The HTTP server: it listens, accepts and stops. It knows no route.
//
// One thread moves bytes, and others run the handlers, so a slow handler stalls no connection.
#pragma once
#include "server/http/message.h"

#include <functional>
#include <memory>

namespace culprit {

/// Each kind has its own threads.
enum class Work {
  Read,
  Scan,   ///< A read that may take seconds.
  Triage, ///< Work on a stranger's log.
  Write,  ///< By someone who has shown the token.
};

struct Admission {
  size_t body_limit = 0;
  Work work = Work::Read;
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

  /// Serves until SIGINT or SIGTERM, then lets the running handlers finish and reply.
  void run(const HttpHandlers &handlers);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace culprit
