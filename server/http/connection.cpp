#include "server/http/connection.h"

#include "server/http/client_name.h"

#include <boost/asio/post.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <spdlog/spdlog.h>

namespace culprit {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using limits::Clock;

constexpr std::chrono::milliseconds stream_pause{500};

HttpError try_later(int status, const std::string &detail, int seconds) {
  HttpError error(status, detail);
  error.headers["Retry-After"] = std::to_string(seconds);
  return error;
}

HttpError no_memory() {
  return try_later(503, "too many large bodies are in transit; send fewer at once", 1);
}

/// Assigning an empty string would keep the memory.
void discard(std::string &text) { std::string().swap(text); }

} // namespace

Connection::Connection(tcp::socket socket, Resources &resources)
    : socket_(std::move(socket)), timer_(socket_.get_executor()), resources_(resources) {}

void Connection::start() {
  try {
    peer_ = socket_.remote_endpoint().address();
    socket_.non_blocking(true);
    socket_.set_option(tcp::no_delay(true));
  } catch (const boost::system::system_error &) {
    return; // The client has left already.
  }
  // Else the kernel takes megabytes of a reply that nobody reads, and hides how slowly it goes.
  constexpr int most_unsent = 128 * limits::kibibyte;
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent, sizeof(int));
  client_ = client_name(peer_, "");
  await_request();
  if (!resources_.connections.hold(*this, 1))
    yield(resources_.connections);
}

void Connection::await_request() {
  reader_.emplace();
  admission_ = {};
  enter(Phase::Idle, limits::idle_time);
  if (input_.empty())
    await_input(&Connection::read_header);
  else
    asio::post(socket_.get_executor(), later(&Connection::read_header));
}

void Connection::read_header() {
  if (phase_ == Phase::Idle && !input_.empty())
    enter(Phase::Header, limits::header_time);
  if (reader_->read_header(input_))
    admit();
  else
    await_input(&Connection::read_header);
}

void Connection::admit() {
  client_ = client_name(peer_, reader_->request().forwarded_for);
  admission_ = resources_.handlers.admit(reader_->request());
  reader_->expect_body(admission_.body_limit);
  if (admission_.work == Work::Triage && !resources_.triage_rate.allows(client_, Clock::now()))
    throw try_later(429,
                    fmt::format("a client may send {} logs at once, and then {} a second",
                                limits::triage_burst, limits::triage_rate),
                    1);
  if (!is_write())
    return invite_body();
  const size_t bytes = reader_->body_length().value_or(limits::small_body);
  if (bytes > limits::small_body)
    large_memory_ = await_turn(resources_.large_writes, bytes, &Connection::invite_body);
  else
    small_memory_ = await_turn(resources_.small_writes, bytes, &Connection::invite_body);
}

void Connection::invite_body() {
  if (reader_->awaits_continue())
    write("HTTP/1.1 100 Continue\r\n\r\n", "", &Connection::start_body);
  else
    start_body();
}

void Connection::start_body() {
  enter(Phase::Body, limits::upload_patience);
  read_body();
}

void Connection::read_body() {
  const size_t before = reader_->request().body.size();
  const bool done = reader_->read_body(input_);
  // No budget covers what a client sends ahead, so one that sends much has to connect again.
  if (done && input_.size() > limits::header_bytes) {
    input_.clear();
    lost_input_ = true;
  }
  input_.shrink_to_fit();
  const size_t bytes = reader_->request().body.size();
  count_progress(bytes - before, limits::upload_patience);
  if (!is_write()) {
    hold_public_memory(bytes);
  } else if (large_memory_) {
    small_memory_.reset();
  } else if (bytes > limits::small_body) { // It comes in chunks, and may grow to the route's limit.
    large_memory_ = await_turn(resources_.large_writes, done ? bytes : admission_.body_limit,
                               &Connection::start_body);
    return;
  }
  if (!done)
    return await_input(&Connection::read_body);
  switch (admission_.work) {
  case Work::Read:
    lane_ = &resources_.read_lane;
    break;
  case Work::Scan:
    lane_ = &resources_.scan_lane;
    break;
  case Work::Triage:
    lane_ = &resources_.triage_lane;
    break;
  case Work::Write:
    lane_ = large_memory_ ? &resources_.large_write_lane : &resources_.small_write_lane;
    break;
  }
  thread_ = await_turn(lane_->queue, 1, &Connection::run_handler);
}

void Connection::run_handler() {
  run_in_lane(
      [this] {
        response_ = resources_.handlers.respond(reader_->request());
        discard(reader_->request().body);
      },
      &Connection::reply);
}

void Connection::reply() {
  Response response = std::exchange(response_, {});
  release_memory();
  if (response.more && !resources_.streams.hold(*this, 1))
    throw try_later(503, "too many clients are following events; poll, or try again later", 30);
  if (!is_write() && reader_->request().method != "HEAD")
    hold_public_memory(response.body.size());
  send(std::move(response));
}

void Connection::send(Response response) {
  const bool only_header = reader_->request().method == "HEAD";
  // A stream has no length, and ends with its connection.
  keep_alive_ = reader_->keeps_alive() && !response.more && !lost_input_ && !resources_.stopping;
  std::string header = reply_header(response, keep_alive_);
  more_ = only_header ? nullptr : std::move(response.more);
  write(std::move(header), only_header ? "" : std::move(response.body), &Connection::finish_reply);
  if (resources_.stopping)
    close();
}

void Connection::finish_reply() {
  release_memory();
  if (more_)
    return rest();
  resources_.streams.release(*this);
  if (keep_alive_)
    return await_request();
  // Closing with unread input would reset the connection, and the client could lose the reply.
  error_code error;
  error = socket_.shutdown(tcp::socket::shutdown_send, error);
  enter(Phase::Lingering, limits::linger_time);
  discard_input();
}

void Connection::discard_input() {
  discard(input_);
  await_input(&Connection::discard_input);
}

void Connection::rest() {
  enter(Phase::Resting, stream_pause);
  discard_input(); // This notices a client that leaves.
}

void Connection::fetch_more() {
  run_in_lane([this] { response_.body = more_(); }, &Connection::send_more);
}

void Connection::send_more() {
  Response response = std::exchange(response_, {});
  release_memory();
  if (response.status != 200 || resources_.stopping)
    return close();
  hold_public_memory(response.body.size());
  write("", std::move(response.body), &Connection::finish_reply);
}

void Connection::enter(Phase phase, Clock::duration time) {
  phase_ = phase;
  ++phases_entered_;
  entered_ = last_active_ = Clock::now();
  set_deadline(phase == Phase::Running ? Clock::time_point::max() : entered_ + time);
}

void Connection::set_deadline(Clock::time_point deadline) {
  timer_.expires_at(deadline);
  timer_.async_wait([self = shared_from_this()](error_code cancelled) {
    if (!cancelled && self->timer_.expiry() <= Clock::now())
      self->on_deadline();
  });
}

void Connection::on_deadline() {
  switch (phase_) {
  case Phase::Header:
    return refuse({408, fmt::format("the request's header did not arrive within {} s",
                                    limits::header_time.count())});
  case Phase::Body:
    return refuse(
        {408, fmt::format("the body came too slowly; it must keep up {} KiB a second, "
                          "and end within {} s",
                          limits::least_rate / limits::kibibyte, limits::transfer_time.count())});
  case Phase::Queued:
    return refuse(try_later(503, "the daemon is too busy; try again later", 5));
  case Phase::Resting:
    lane_ = &resources_.stream_lane;
    socket_.cancel(); // Else a wait for input would be left over from every rest.
    thread_ = await_turn(lane_->queue, 1, &Connection::fetch_more);
    return;
  default:
    return close();
  }
}

void Connection::count_progress(size_t bytes, limits::seconds patience) {
  if (bytes == 0)
    return;
  last_active_ = Clock::now();
  const std::chrono::microseconds earned(bytes * std::micro::den / limits::least_rate);
  set_deadline(std::min<Clock::time_point>(
      {timer_.expiry() + earned, last_active_ + patience, entered_ + limits::transfer_time}));
}

std::function<void()> Connection::later(Step step) {
  return [weak = weak_from_this(), phases = phases_entered_, step] {
    const std::shared_ptr<Connection> self = weak.lock();
    if (!self || self->phases_entered_ != phases)
      return;
    try {
      (*self.*step)();
    } catch (const HttpError &error) {
      self->refuse(error);
    } catch (const std::exception &error) {
      spdlog::error("a connection from {}: {}", self->client_, error.what());
      self->close();
    }
  };
}

void Connection::await_input(Step next) {
  after_input_ = next;
  socket_.async_wait(tcp::socket::wait_read,
                     [step = later(&Connection::receive)](error_code) { step(); });
}

void Connection::receive() {
  // What is read along with a header may have to wait, before any budget covers it.
  const size_t most =
      phase_ == Phase::Idle || phase_ == Phase::Header ? limits::header_bytes / 4 : SIZE_MAX;
  error_code error;
  const size_t bytes = socket_.read_some(asio::buffer(resources_.scratch, most), error);
  if (error == asio::error::eof && (phase_ == Phase::Header || phase_ == Phase::Body))
    throw HttpError(400, "the request is not valid HTTP: it ends too early");
  if (error && error != asio::error::would_block)
    return close();
  input_.append(resources_.scratch.data(), bytes);
  (this->*after_input_)();
}

void Connection::write(std::string header, std::string body, Step next) {
  header_ = std::move(header);
  body_ = std::move(body);
  written_ = 0;
  after_write_ = next;
  enter(Phase::Writing, limits::download_patience);
  write_some();
}

void Connection::write_some() {
  const size_t of_header = std::min(written_, header_.size());
  error_code error;
  const size_t bytes = socket_.write_some(
      std::array{asio::buffer(header_) + of_header, asio::buffer(body_) + (written_ - of_header)},
      error);
  if (error && error != asio::error::would_block)
    return close();
  written_ += bytes;
  if (written_ == header_.size() + body_.size()) {
    discard(body_);
    return (this->*after_write_)();
  }
  count_progress(bytes, limits::download_patience);
  socket_.async_wait(tcp::socket::wait_write,
                     [step = later(&Connection::write_some)](error_code) { step(); });
}

FairQueue::Ticket Connection::await_turn(FairQueue &queue, size_t amount, Step next) {
  enter(Phase::Queued, limits::turn_time);
  return queue.join(client_, amount, [executor = socket_.get_executor(), step = later(next)] {
    asio::post(executor, step);
  });
}

/// Nothing closes a running connection, and its timer keeps it alive.
void Connection::run_in_lane(std::function<void()> work, Step next) {
  enter(Phase::Running, {});
  asio::post(lane_->threads,
             [this, work = std::move(work), executor = socket_.get_executor(), step = later(next)] {
               try {
                 work();
               } catch (const std::exception &error) {
                 spdlog::error("{}: {}", reader_->request().target, error.what());
                 response_.status = 500;
               }
               asio::post(executor, step);
             });
}

void Connection::hold_public_memory(size_t bytes) {
  if (bytes <= limits::free_body)
    return;
  if (bytes > limits::small_body)
    resources_.small_public.release(*this);
  Quota &quota = bytes > limits::small_body ? resources_.large_public : resources_.small_public;
  if (!quota.hold(*this, bytes))
    throw no_memory();
}

void Connection::release_memory() {
  discard(reader_->request().body);
  discard(body_);
  resources_.small_public.release(*this);
  resources_.large_public.release(*this);
  small_memory_.reset();
  large_memory_.reset();
  thread_.reset();
}

bool Connection::can_yield() const {
  return phase_ != Phase::Running &&
         (!is_write() || phase_ == Phase::Lingering || resources_.stopping);
}

void Connection::yield(const Quota &quota) {
  const std::shared_ptr<Connection> self = shared_from_this();
  if (&quota != &resources_.connections)
    return refuse(no_memory());
  const char *why =
      resources_.stopping ? "the daemon is stopping" : "the daemon has too many connections";
  if (phase_ != Phase::Idle || !keep_alive_) // Between two requests, a reply answers nothing.
    refuse(try_later(503, why, 1));
  close();
}

void Connection::refuse(const HttpError &error) {
  if (more_ || phase_ == Phase::Writing || phase_ == Phase::Lingering || phase_ == Phase::Closed)
    return close(); // A reply has begun.
  release_memory();
  resources_.streams.release(*this);
  send(problem(error));
}

void Connection::close() {
  error_code error;
  if (phase_ == Phase::Writing) // Drops what the kernel still holds for it.
    error = socket_.set_option(tcp::socket::linger(true, 0), error);
  phase_ = Phase::Closed;
  ++phases_entered_;
  error = socket_.close(error);
  timer_.cancel();
  release_memory();
  resources_.streams.release(*this);
  resources_.connections.release(*this);
}

} // namespace culprit
