// message.h - Requests and responses as handlers see them, with no socket in sight.
#pragma once
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

namespace culprit {

struct Request {
  std::string method, target, authorization, body;
  std::string accept_encoding, if_none_match, last_event_id, forwarded_for;
};

struct Response {
  int status = 200;
  std::string content_type, body;
  std::map<std::string, std::string> headers;
  /// Makes the reply a stream. It is asked twice a second for what follows `body`, which may be
  /// nothing, until the client leaves or it throws.
  std::function<std::string()> more;
};

/// Thrown by a handler to answer with a problem document.
struct HttpError : std::runtime_error {
  HttpError(int code, const std::string &detail) : std::runtime_error(detail), status(code) {}
  int status;
  std::map<std::string, std::string> headers;
};

/// An RFC 9457 problem document.
Response problem(const HttpError &error);

} // namespace culprit
