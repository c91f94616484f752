#include "server/github/channel.h"

#include "parsers/text/decode.h"
#include "server/config/url.h"
#include "server/github/clock.h"
#include "server/pipeline/wakeup.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>

namespace culprit::github {

using Duration = std::chrono::duration<double>;

Channel::Channel(const GitHubConfig &config, const std::stop_token &stop)
    : config_(config), stop_(stop),
      transport_(make_transport(stop, Duration(config.timeout_seconds))) {}

HttpReply Channel::send(HttpRequest request, const std::string &bearer) {
  if (wall_clock() < status().held_until)
    throw Error(Trouble::Limited, "waiting until GitHub may be called again");
  request.headers.insert(
      {{"Accept", "application/vnd.github+json"}, {"X-GitHub-Api-Version", "2022-11-28"}});
  if (!bearer.empty())
    request.headers["Authorization"] = "Bearer " + bearer;
  if (!request.body.empty())
    request.headers["Content-Type"] = "application/json";

  HttpReply reply;
  try {
    reply = exchange(request);
  } catch (const FetchError &error) {
    if (stop_.stop_requested())
      throw Stopping();
    fail(Trouble::Unknown, request, bearer, error.what());
  }
  note_quota(reply);
  if (reply.status / 100 == 2 && !is_json(reply))
    fail(Trouble::Unknown, request, bearer, "the reply is no JSON; is 'api_url' right?");
  if (reply.status / 100 == 2 || reply.status == 304) {
    // A limit on writes lets reads through, so only a write shows that it is over.
    if (request.method != "GET" || wall_clock() > status().limited_until + 3600)
      limits_in_a_row_ = 0;
    return reply;
  }
  const Trouble trouble = classify(reply);
  if (trouble == Trouble::Limited)
    limit_until(wall_clock() + limit_wait(reply, ++limits_in_a_row_, wall_clock()));
  const std::string words = complaint(reply);
  fail(trouble, request, bearer,
       fmt::format("HTTP status {}{}{}", reply.status, words.empty() ? "" : ": ", words));
}

HttpReply Channel::exchange(HttpRequest &request) {
  constexpr int most_redirects = 5;
  const bool writes = request.method != "GET";
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    if (!is_same_origin(request.url, config_.api_url))
      throw FetchError("GitHub points at a host other than that of 'api_url'");
    if (writes) {
      await_write();
      last_write_ = std::chrono::steady_clock::now(); // Counts even if no reply comes.
    }
    HttpReply reply = transport_(request);
    if (writes)
      last_write_ = std::chrono::steady_clock::now();
    if (reply.redirect.empty() || !contains(std::array{301, 302, 307, 308}, reply.status))
      return reply;
    request.url = reply.redirect;
  }
  throw FetchError("it redirects too often");
}

void Channel::await_write() {
  const Duration left =
      Duration(config_.write_seconds) - (std::chrono::steady_clock::now() - last_write_);
  if (left.count() > 0)
    Wakeup().wait(stop_, left);
}

void Channel::note_quota(const HttpReply &reply) {
  const std::optional<Quota> quota = read_quota(reply);
  if (!quota)
    return;
  if (quota->remaining == 0 && static_cast<Instant>(quota->reset) > wall_clock())
    limit_until(wall_clock() + limit_wait(reply, 1, wall_clock()));
  const std::scoped_lock lock(status_mutex_);
  status_.quota = quota;
}

void Channel::hold_until(Instant time) {
  const std::scoped_lock lock(status_mutex_);
  status_.held_until = std::max(status_.held_until, time);
}

void Channel::limit_until(Instant time) {
  hold_until(time);
  const std::scoped_lock lock(status_mutex_);
  status_.limited_until = std::max(status_.limited_until, time);
}

void Channel::fail(Trouble trouble, const HttpRequest &request, const std::string &bearer,
                   const std::string &why) {
  constexpr size_t longest = 500;
  std::string_view path = parsing::before(request.url, "?");
  parsing::consume(path, config_.api_url);
  std::string message = fmt::format("{} {}: {}", request.method, path, why);
  if (!bearer.empty()) // A proxy may quote the request's headers.
    message = fmt::to_string(fmt::join(split(message, bearer), "(the token)"));
  std::ranges::replace_if(message, [](unsigned char c) { return c < ' '; }, ' ');
  message = valid_utf8(shorten(message, longest));

  const std::scoped_lock lock(status_mutex_);
  if (message != status_.last_error)
    spdlog::warn("GitHub: {}", message);
  status_.last_error = message;
  status_.last_error_at = wall_clock();
  throw Error(trouble, message);
}

Channel::Status Channel::status() const {
  const std::scoped_lock lock(status_mutex_);
  return status_;
}

} // namespace culprit::github
