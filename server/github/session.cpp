#include "server/github/session.h"

#include "server/github/clock.h"
#include "server/triage/posting.h"
#include "storage/records/json.h"
#include "storage/records/text.h"
#include "storage/records/untrusted_json.h"

#include <fmt/core.h>

namespace culprit::github {
namespace {

std::string required_text(const HttpReply &reply, const char *key) {
  std::string text = text_or_empty(parse_reply(reply.body), key);
  if (text.empty())
    throw Error(Trouble::Unknown, fmt::format("GitHub's reply has no '{}'", key));
  return text;
}

} // namespace

Json parse_reply(std::string_view body) {
  try {
    return parse_untrusted(body);
  } catch (const JsonError &error) {
    throw Error(Trouble::Unknown, fmt::format("GitHub's reply is refused: {}", error.what()));
  }
}

Session::Session(const GitHubConfig &config, Credentials credentials, const std::stop_token &stop)
    : config_(config), credentials_(std::move(credentials)), channel_(config, stop) {}

std::string Session::in_repo(std::string_view path) const {
  return fmt::format("{}/repos/{}/{}", config_.api_url, config_.repo, path);
}

Page Session::get(const std::string &url) {
  HttpReply reply = send({.url = url});
  return {std::move(reply.body), next_link(reply)};
}

Page Session::poll(const std::string &url) {
  Cached &cached = polled_[url.substr(0, url.find('?'))];
  HttpRequest request{.url = url};
  if (cached.url == url && !cached.etag.empty())
    request.headers["If-None-Match"] = cached.etag;
  HttpReply reply = send(request);
  if (reply.status != 304)
    cached = {url, reply.header("etag"), {std::move(reply.body), next_link(reply)}};
  return cached.page;
}

std::string Session::write(const std::string &method, const std::string &url, std::string body) {
  return send({.method = method, .url = url, .body = std::move(body)}).body;
}

const std::string &Session::login() {
  if (!login_.empty())
    return login_;
  bearer(); // A refused key is read again.
  try {
    if (credentials_.is_app())
      login_ = required_text(channel_.send({.url = config_.api_url + "/app"},
                                           credentials_.jwt(std::time(nullptr))),
                             "slug") +
               "[bot]";
    else
      login_ = required_text(send({.url = config_.api_url + "/user"}), "login");
  } catch (const Error &error) {
    if (error.is_general() && !credentials_.is_app())
      throw;
    give_up(error);
  }
  return login_;
}

HttpReply Session::send(const HttpRequest &request) {
  const std::string &token = bearer();
  try {
    HttpReply reply = channel_.send(request, token);
    refusals_in_a_row_ = 0;
    return reply;
  } catch (const Error &error) {
    if (error.trouble == Trouble::Credentials)
      give_up(error);
    throw;
  }
}

const std::string &Session::bearer() {
  try {
    if (refusals_in_a_row_ > 0) // The operator may have replaced the file.
      credentials_ = Credentials(config_);
    if (credentials_.is_app() && wall_clock() >= app_token_until_)
      renew_app_token();
  } catch (const std::runtime_error &error) {
    give_up(error);
  }
  return credentials_.is_app() ? app_token_ : credentials_.token();
}

void Session::renew_app_token() {
  const std::string jwt = credentials_.jwt(std::time(nullptr));
  Id installation = config_.installation_id;
  if (installation == 0) {
    const Json found = parse_reply(channel_.send({.url = in_repo("installation")}, jwt).body);
    if (!found.contains("id") || !found["id"].is_number_integer())
      throw Error(Trouble::Unknown, "GitHub's reply names no installation");
    installation = found["id"];
  }
  const HttpReply reply = channel_.send(
      {.method = "POST",
       .url = fmt::format("{}/app/installations/{}/access_tokens", config_.api_url, installation),
       .body = "{}"},
      jwt);
  constexpr Time margin = 300;
  app_token_ = required_text(reply, "token");
  app_token_until_ =
      static_cast<Instant>(parse_iso_time(required_text(reply, "expires_at")).value_or(0) - margin);
}

void Session::give_up(const std::exception &error) {
  if (const auto *own = dynamic_cast<const Error *>(&error);
      own && own->trouble == Trouble::Limited)
    throw *own;
  app_token_until_ = 0;
  login_.clear(); // The next token may be another account's.
  channel_.hold_until(wall_clock() + retry_delay(++refusals_in_a_row_, config_.retry_seconds));
  throw Error(Trouble::Credentials, fmt::format("cannot sign in: {}", error.what()));
}

} // namespace culprit::github
