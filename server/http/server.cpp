#include "server/http/server.h"

#include "server/http/connection.h"

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include <charconv>
#include <sstream>

namespace culprit {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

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

/// Half of the descriptors are left to the database, to git and to outbound requests.
size_t most_connections() {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  return std::min<size_t>(limits::connections, descriptors.rlim_cur / 2);
}

/// On Linux, each thread has a priority of its own.
void lower_priority() { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5); }

} // namespace

struct HttpServer::State {
  asio::io_context io{1};
  asio::signal_set signals{io, SIGINT, SIGTERM};
  tcp::acceptor acceptor{io};
  asio::steady_timer pause{io};

  void accept(Resources &resources) {
    acceptor.async_accept([this, &resources](error_code error, tcp::socket socket) {
      if (resources.stopping)
        return;
      if (!error) {
        std::make_shared<Connection>(std::move(socket), resources)->start();
        return accept(resources);
      }
      if (error == asio::error::no_descriptors)
        resources.connections.shed();
      pause.expires_after(std::chrono::milliseconds(10));
      pause.async_wait([this, &resources](error_code) { accept(resources); });
    });
  }

  void stop(Resources &resources) {
    resources.stopping = true;
    signals.clear(); // A second signal ends the process at once.
    acceptor.close();
    for (Quota::Holder *connection : resources.connections.holders())
      if (connection->can_yield())
        connection->yield(resources.connections);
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
  Resources resources(handlers, most_connections());
  for (Lane *lane : {&resources.scan_lane, &resources.triage_lane})
    asio::post(lane->threads, lower_priority);
  state_->signals.async_wait([&](error_code, int) { state_->stop(resources); });
  state_->accept(resources);
  state_->io.run(); // Until the last connection is closed.
}

} // namespace culprit
