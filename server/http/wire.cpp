#include "server/http/wire.h"

#include "server/http/limits.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/core.h>

#include <sstream>

namespace culprit {
namespace {

namespace http = boost::beast::http;
using boost::beast::iequals;
using boost::beast::string_view;
using boost::system::error_code;

HttpError too_large(size_t limit) {
  return {413, fmt::format("the body is larger than the {} bytes that this route takes", limit)};
}

} // namespace

class RequestReader::Parser final : public http::basic_parser<true> {
public:
  Request request;
  std::string content_encoding, transfer_encoding, expect;
  size_t limit = 0, header_size = 0;

  void feed(std::string &input) {
    error_code error;
    const bool in_header = !is_header_done();
    const size_t used = input.empty() ? 0 : put(boost::asio::buffer(input), error);
    input.erase(0, used);
    header_size += in_header ? used : 0;
    const size_t unfinished = error == http::error::need_more ? input.size() : 0;
    if (error == http::error::header_limit ||
        (in_header && header_size + unfinished > limits::header_bytes))
      throw HttpError(431, "the request's header is larger than 16 KiB");
    // Beast sets no limit of its own here.
    if (unfinished > limits::header_bytes)
      throw HttpError(431, "a chunk's header or the trailer is larger than 16 KiB");
    if (error == http::error::body_limit)
      throw too_large(limit);
    if (error && error != http::error::need_more)
      throw HttpError(400, "the request is not valid HTTP: " + error.message());
  }

private:
  std::string *place_of(string_view name) {
    const std::pair<string_view, std::string *> places[] = {
        {"Authorization", &request.authorization},   {"Accept-Encoding", &request.accept_encoding},
        {"If-None-Match", &request.if_none_match},   {"Last-Event-ID", &request.last_event_id},
        {"X-Forwarded-For", &request.forwarded_for}, {"Content-Encoding", &content_encoding},
        {"Transfer-Encoding", &transfer_encoding},   {"Expect", &expect}};
    for (const auto &[known, place] : places)
      if (iequals(name, known))
        return place;
    return nullptr;
  }

  size_t append(string_view bytes) {
    // Growth by doubling would hold two copies. Reserved pages cost nothing until they are written.
    const size_t size = request.body.size() + bytes.size();
    if (size > limits::small_body && size > request.body.capacity())
      request.body.reserve(content_length().value_or(limit));
    request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  void on_request_impl(http::verb, string_view method, string_view target, int,
                       error_code &) override {
    request.method = method;
    request.target = target;
  }
  void on_field_impl(http::field, string_view name, string_view value, error_code &) override {
    if (std::string *place = is_header_done() ? nullptr : place_of(name))
      place->append(place->empty() ? "" : ", ").append(value.data(), value.size());
  }
  size_t on_body_impl(string_view bytes, error_code &) override { return append(bytes); }
  size_t on_chunk_body_impl(std::uint64_t, string_view bytes, error_code &) override {
    return append(bytes);
  }
  void on_response_impl(int, string_view, int, error_code &) override {}
  void on_header_impl(error_code &) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t> &, error_code &) override {}
  void on_chunk_header_impl(std::uint64_t, string_view, error_code &) override {}
  void on_finish_impl(error_code &) override {}
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {
  parser_->header_limit(limits::header_bytes);
  parser_->body_limit(std::numeric_limits<std::uint64_t>::max()); // Until the route is known.
}

RequestReader::~RequestReader() = default;

bool RequestReader::read_header(std::string &input) {
  parser_->feed(input);
  return parser_->is_header_done();
}

void RequestReader::expect_body(size_t limit) {
  if (!parser_->transfer_encoding.empty() && !iequals(parser_->transfer_encoding, "chunked"))
    throw HttpError(501, "the only Transfer-Encoding that is taken is chunked");
  if (!is_done() && !parser_->content_encoding.empty() &&
      !iequals(parser_->content_encoding, "identity")) {
    HttpError error(415, "a compressed body is not taken; send it without Content-Encoding");
    error.headers["Accept-Encoding"] = "identity";
    throw HttpError(error);
  }
  if (body_length() > limit)
    throw too_large(limit);
  parser_->limit = limit;
  parser_->body_limit(limit);
  parser_->eager(true);
}

bool RequestReader::read_body(std::string &input) {
  if (!is_done())
    parser_->feed(input);
  return is_done();
}

Request &RequestReader::request() { return parser_->request; }

std::optional<std::uint64_t> RequestReader::body_length() const {
  return parser_->chunked() ? std::nullopt : std::optional(parser_->content_length().value_or(0));
}

bool RequestReader::is_done() const { return parser_->is_done(); }

bool RequestReader::awaits_continue() const {
  return !is_done() && iequals(parser_->expect, "100-continue");
}

bool RequestReader::keeps_alive() const {
  // Beast takes a request in an unknown transfer coding to have no body.
  return is_done() && parser_->keep_alive() &&
         (parser_->transfer_encoding.empty() || parser_->chunked());
}

std::string reply_header(const Response &response, bool keep_alive) {
  http::response<http::empty_body> message;
  message.result(response.status);
  message.set(http::field::connection, keep_alive ? "keep-alive" : "close");
  if (response.status != 304 && !response.more)
    message.content_length(response.body.size());
  if (!response.content_type.empty())
    message.set(http::field::content_type, response.content_type);
  message.set("X-Content-Type-Options", "nosniff");
  message.set(http::field::cache_control, "no-cache");
  for (const auto &[name, value] : response.headers)
    message.set(name, value);
  return (std::ostringstream() << message.base()).str();
}

} // namespace culprit
