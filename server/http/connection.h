// connection.h - One client's connection, from its first request until it is closed.
//
// It waits for the socket to be ready and then reads or writes without blocking, so no operation
// in flight refers to its buffers, and they can be taken away at any step. It is written with
// callbacks, because g++ 12 destroys some temporaries twice inside `co_await`.
#pragma once
#include "server/http/resources.h"
#include "server/http/wire.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

namespace culprit {

class Connection final : public Quota::Holder, public std::enable_shared_from_this<Connection> {
public:
  Connection(boost::asio::ip::tcp::socket socket, Resources &resources);

  /// The connection keeps itself alive until it is closed.
  void start();

  const std::string &client() const override { return client_; }
  limits::Clock::time_point last_active() const override { return last_active_; }
  bool can_yield() const override;
  void yield(const Quota &quota) override;

private:
  enum class Phase { Idle, Header, Queued, Body, Running, Writing, Resting, Lingering, Closed };
  using Step = void (Connection::*)();

  // The steps of a request, in their order. Each may throw HttpError to refuse it.
  void await_request();
  void read_header();
  void admit();
  void invite_body();
  void start_body();
  void read_body();
  void run_handler();
  void reply();
  void finish_reply();
  void discard_input();
  // Those of a stream.
  void rest();
  void fetch_more();
  void send_more();

  /// Every phase but Running has a deadline. A step that was awaited in an earlier one is dropped.
  void enter(Phase phase, limits::Clock::duration time);
  void set_deadline(limits::Clock::time_point deadline);
  void on_deadline();
  void count_progress(size_t bytes, limits::seconds patience);
  std::function<void()> later(Step step);
  void await_input(Step next);
  void receive();
  void write(std::string header, std::string body, Step next);
  void write_some();
  FairQueue::Ticket await_turn(FairQueue &queue, size_t amount, Step next);
  void run_in_lane(std::function<void()> work, Step next);
  bool is_write() const { return admission_.work == Work::Write; }
  void hold_public_memory(size_t bytes);
  void release_memory();
  void send(Response response);
  void refuse(const HttpError &error);
  void close();

  boost::asio::ip::tcp::socket socket_;
  boost::asio::steady_timer timer_;
  Resources &resources_;
  boost::asio::ip::address peer_;
  std::string client_;

  Phase phase_ = Phase::Idle;
  unsigned phases_entered_ = 0;
  limits::Clock::time_point entered_, last_active_;

  std::string input_;
  std::optional<RequestReader> reader_;
  Admission admission_;
  FairQueue::Ticket small_memory_, large_memory_, thread_;
  Lane *lane_ = nullptr;

  Response response_;
  std::function<std::string()> more_;
  std::string header_, body_;
  size_t written_ = 0;
  Step after_input_ = nullptr, after_write_ = nullptr;
  bool keep_alive_ = false, lost_input_ = false;
};

} // namespace culprit
