// wire.h - HTTP/1.1 as bytes: reads a request from them, and writes a reply's header.
#pragma once
#include "server/http/message.h"

#include <cstdint>
#include <memory>
#include <optional>

namespace culprit {

/// Reads one request. It keeps only the header fields that are used, since thousands of tiny ones
/// would take twenty times their size.
class RequestReader {
public:
  RequestReader();
  ~RequestReader();

  /// These remove what they can use from the front of `input`, and return whether the header or
  /// the body is complete. They throw HttpError.
  bool read_header(std::string &input);
  bool read_body(std::string &input);
  /// Throws HttpError if the header announces a body that is longer than `limit`, or encoded.
  void expect_body(size_t limit);

  Request &request();
  /// Nothing for a body that comes in chunks.
  std::optional<std::uint64_t> body_length() const;
  bool is_done() const;
  bool awaits_continue() const;
  /// Whether another request may follow on the connection.
  bool keeps_alive() const;

private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// The status line and the header fields, with the blank line.
std::string reply_header(const Response &response, bool keep_alive);

} // namespace culprit
