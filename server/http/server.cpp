#include "server/http/server.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <charconv>
#include <optional>
#include <sstream>

namespace culprit {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto header_timeout = 30s;
constexpr auto body_timeout = 300s;
constexpr auto linger_timeout = 5s;
constexpr auto stream_pause = 500ms;
constexpr long most_streams = 500; // Half of the usual limit on descriptors.
constexpr std::uint32_t header_limit = 16 << 10;
constexpr size_t read_size = size_t{64} << 10;

struct Pools {
  asio::thread_pool quick{4}, slow{1};
  std::shared_ptr<char> streams = std::make_shared<char>(); ///< Each stream holds a copy.
};

HttpError too_large(size_t limit) {
  return {413, fmt::format("the body is larger than the {} bytes that this route takes", limit)};
}

class Connection : public std::enable_shared_from_this<Connection> {
public:
  Connection(tcp::socket socket, const HttpHandlers &handlers, Pools &pools)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), handlers_(handlers),
        pools_(pools) {}

  void read_header() {
    parser_.emplace();
    parser_->header_limit(header_limit);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max()); // Until the route is known.
    request_ = {};
    close_after(header_timeout);
    http::async_read_header(socket_, buffer_, *parser_, then(&Connection::on_header));
  }

private:
  using Step = void (Connection::*)(error_code);

  /// One handler type for every operation keeps Asio's templates from being compiled many times.
  struct Continuation {
    std::shared_ptr<Connection> self;
    Step step;
    void operator()(error_code error, size_t /*bytes*/) const { (*self.*step)(error); }
  };
  Continuation then(Step step) { return {shared_from_this(), step}; }

  void close_after(std::chrono::seconds timeout) {
    timer_.expires_after(timeout);
    timer_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error)
        error = self->socket_.close(error);
    });
  }

  /// Beast sends no reply to a request that it cannot read.
  void refuse(error_code error) {
    if (error == http::error::header_limit)
      send(problem({431, "the request's header is larger than 16 KiB"}));
    else if (error == http::error::body_limit)
      send(problem(too_large(admission_.body_limit)));
    else if (error != http::error::end_of_stream &&
             error.category() == make_error_code(http::error::bad_method).category())
      send(problem({400, "the request is not valid HTTP: " + error.message()}));
  }

  void on_header(error_code error) {
    if (error)
      return refuse(error);
    const auto &header = parser_->get();
    request_ = {.method = header.method_string(),
                .target = header.target(),
                .authorization = header[http::field::authorization],
                .accept_encoding = header[http::field::accept_encoding],
                .if_none_match = header[http::field::if_none_match],
                .last_event_id = header["Last-Event-ID"]};
    try {
      admission_ = handlers_.admit(request_);
      if (parser_->content_length().value_or(0) > admission_.body_limit)
        throw too_large(admission_.body_limit);
    } catch (const HttpError &refusal) {
      return send(problem(refusal));
    }
    parser_->body_limit(admission_.body_limit);
    close_after(body_timeout);
    if (parser_->is_done())
      return on_body({});
    if (!boost::beast::iequals(header[http::field::expect], "100-continue"))
      return read_body({});
    head_ = "HTTP/1.1 100 Continue\r\n\r\n";
    write(&Connection::read_body);
  }

  void read_body(error_code error) {
    if (error)
      return;
    buffer_.reserve(read_size); // Beast reads no more at a time than the buffer has room for.
    http::async_read(socket_, buffer_, *parser_, then(&Connection::on_body));
  }

  void on_body(error_code error) {
    if (error)
      return refuse(error);
    timer_.cancel();
    request_.body = std::move(parser_->get().body());
    asio::post(admission_.slow ? pools_.slow : pools_.quick, [self = shared_from_this()]() mutable {
      Response response = self->handlers_.respond(self->request_);
      self->request_.body = std::string();
      const auto executor = self->socket_.get_executor();
      asio::post(executor, [self = std::move(self), response = std::move(response)]() mutable {
        self->send(std::move(response));
      });
    });
  }

  void send(Response response) {
    if (response.more && pools_.streams.use_count() > most_streams) {
      response = problem({503, "too many clients are following events; poll, or try again later"});
      response.headers["Retry-After"] = "30";
    }
    // A stream has no length, and ends with its connection.
    keep_alive_ = parser_->is_done() && parser_->keep_alive() && !response.more;
    http::response<http::string_body> message;
    message.result(response.status);
    message.keep_alive(keep_alive_);
    if (keep_alive_ && parser_->get().version() < 11)
      message.set(http::field::connection, "keep-alive");
    if (response.status != 304 && !response.more)
      message.content_length(response.body.size());
    if (!response.content_type.empty())
      message.set(http::field::content_type, response.content_type);
    message.set("X-Content-Type-Options", "nosniff");
    message.set(http::field::cache_control, "no-cache");
    for (const auto &[name, value] : response.headers)
      message.set(name, value);
    head_ = (std::ostringstream() << message.base()).str();
    body_ = request_.method == "HEAD" ? "" : std::move(response.body);
    close_after(body_timeout);
    if (!response.more || request_.method == "HEAD")
      return write(&Connection::on_sent);
    more_ = std::move(response.more);
    seat_ = pools_.streams;
    write(&Connection::await_more);
    discard_input({});
  }

  void await_more(error_code error) {
    if (error || !socket_.is_open())
      return close();
    timer_.expires_after(stream_pause);
    timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled)
        asio::post(self->pools_.quick, [self] { self->fetch_more(); });
    });
  }

  /// Runs in the pool, while nothing is being written.
  void fetch_more() {
    std::optional<std::string> text;
    try {
      text = more_();
    } catch (const std::exception &error) {
      spdlog::error("{}: {}", request_.target, error.what());
    }
    asio::post(socket_.get_executor(), [self = shared_from_this(), text = std::move(text)] {
      if (!text)
        return self->close();
      if (text->empty())
        return self->await_more({});
      self->head_.clear();
      self->body_ = *text;
      self->close_after(header_timeout);
      self->write(&Connection::await_more);
    });
  }

  void close() {
    error_code error;
    error = socket_.close(error);
    timer_.cancel();
  }

  void write(Step next) {
    asio::async_write(socket_, std::array{asio::buffer(head_), asio::buffer(body_)}, then(next));
  }

  void on_sent(error_code error) {
    body_ = std::string();
    if (error)
      return;
    if (keep_alive_)
      return read_header();
    // Closing with unread input would reset the connection, and the client could lose the reply.
    error = socket_.shutdown(tcp::socket::shutdown_send, error);
    close_after(linger_timeout);
    discard_input(error);
  }

  void discard_input(error_code error) {
    if (error)
      return close();
    socket_.async_read_some(buffer_.prepare(read_size), then(&Connection::discard_input));
  }

  tcp::socket socket_;
  asio::steady_timer timer_;
  const HttpHandlers &handlers_;
  Pools &pools_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Request request_;
  Admission admission_;
  std::string head_, body_;
  bool keep_alive_ = false;
  std::function<std::string()> more_;
  std::shared_ptr<char> seat_;
};

tcp::endpoint resolve(asio::io_context &io, const std::string &address) {
  const size_t colon = address.rfind(':');
  const std::string port = address.substr(colon + 1);
  std::uint16_t number = 0;
  const auto [end, failure] = std::from_chars(port.data(), port.data() + port.size(), number);
  if (colon == std::string::npos || colon == 0 || address.find('/') != std::string::npos ||
      failure != std::errc() || *end != '\0')
    throw std::runtime_error(fmt::format(
        "cannot listen on '{}': the address must be HOST:PORT, such as 127.0.0.1:8020", address));
  std::string host = address.substr(0, colon);
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  const auto found = tcp::resolver(io).resolve(host, port);
  const auto ipv4 = std::find_if(found.begin(), found.end(), [](const auto &entry) {
    return entry.endpoint().address().is_v4();
  });
  return (ipv4 == found.end() ? found.begin() : ipv4)->endpoint();
}

} // namespace

struct HttpServer::State {
  asio::io_context io{1};
  asio::signal_set signals{io, SIGINT, SIGTERM};
  tcp::acceptor acceptor{io};
  asio::steady_timer pause{io};
  Pools pools;

  void accept(const HttpHandlers &handlers) {
    acceptor.async_accept([this, &handlers](error_code error, tcp::socket socket) {
      if (error) { // Out of descriptors, most likely; some connections will end meanwhile.
        pause.expires_after(100ms);
        pause.async_wait([this, &handlers](error_code) { accept(handlers); });
        return;
      }
      if (!socket.set_option(tcp::no_delay(true), error))
        std::make_shared<Connection>(std::move(socket), handlers, pools)->read_header();
      accept(handlers);
    });
  }
};

HttpServer::HttpServer(const std::string &address) : state_(std::make_unique<State>()) {
  try {
    state_->acceptor = tcp::acceptor(state_->io, resolve(state_->io, address));
  } catch (const boost::system::system_error &error) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}; choose another with --listen",
                                         address, error.code().message()));
  }
}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  return (std::ostringstream() << "http://" << state_->acceptor.local_endpoint()).str();
}

void HttpServer::run(const HttpHandlers &handlers) {
  state_->signals.async_wait([this](error_code, int) { state_->io.stop(); });
  state_->accept(handlers);
  state_->io.run();
  state_->signals.clear(); // A second signal ends the process at once.
  for (asio::thread_pool *pool : {&state_->pools.quick, &state_->pools.slow}) {
    pool->stop();
    pool->join();
  }
}

} // namespace culprit
