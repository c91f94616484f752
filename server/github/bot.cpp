#include "server/github/bot.h"

#include "server/github/stored_time.h"
#include "server/pipeline/wakeup.h"
#include "storage/posts.h"

#include <spdlog/spdlog.h>

#include <cmath>

namespace culprit::github {
namespace {

constexpr std::string_view scope_setting = "posting scope";
constexpr std::string_view limit_setting = "rate limited until";

} // namespace

void apply_settings(Store &store, const BotOptions &options) {
  const CommentPolicy &policy = options.comments.policy;
  const GitHubConfig &github = options.github;
  const std::string scope =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", policy.post, github.repo, policy.reply_to,
                  fmt::join(policy.builders, " "), fmt::join(policy.areas, " "),
                  fmt::join(policy.silent_tags, " "), fmt::join(policy.silent_builders, " "),
                  fmt::join(policy.silent_urls, " "));
  store.write([&](Db &db) {
    if (load_setting(db, scope_setting) == scope)
      return;
    withhold_unposted(db);
    ignore_earlier_accusations(db);
    save_setting(db, scope_setting, scope);
  });
  keep_index_of(store, github.open_pulls ? github.repo : "");
}

Bot::Bot(Store &store, BotOptions options, Credentials credentials, std::function<bool()> caught_up)
    : store_(store), options_(std::move(options)), caught_up_(std::move(caught_up)),
      session_(options_.github, std::move(credentials), requests_.get_token()),
      poster_(store, session_, options_.github, options_.comments, options_.branch) {
  if (!options_.comments.policy.reply_to.empty())
    accusations_.emplace(store, session_, options_.github, options_.comments);
  if (options_.github.open_pulls)
    index_.emplace(store, session_, options_.github, options_.areas);
  saved_limit_ = load_time(store, limit_setting).value_or(0);
  session_.channel().limit_until(static_cast<Instant>(saved_limit_));
}

/// The index leaves a fifth of the hour's requests to the comments.
bool Bot::has_spare_quota() {
  const std::optional<Quota> quota = session_.channel().status().quota;
  return !quota || quota->remaining > quota->limit / 5 || std::time(nullptr) > quota->reset;
}

bool Bot::step() {
  // After an outage, a queued comment may be about a break that is over.
  has_caught_up_ = has_caught_up_ || caught_up_();
  bool busy = false;
  std::string trouble;
  try {
    busy = poster_.step(has_caught_up_) || (accusations_ && accusations_->step()) ||
           (index_ && has_spare_quota() && index_->step());
  } catch (const Error &error) {
    trouble = error.what();
  }
  save_limit();
  publish(trouble);
  return busy;
}

/// Calling on after a restart would risk a ban.
void Bot::save_limit() {
  const auto until = static_cast<Time>(std::ceil(session_.channel().status().limited_until));
  if (until > saved_limit_)
    store_.write([&](Db &db) { save_time(db, limit_setting, until); });
  saved_limit_ = until;
}

void Bot::run(const std::stop_token &stop) {
  const std::stop_callback end_requests(stop, [&] { requests_.request_stop(); });
  const std::chrono::duration<double> tick(
      std::min({0.5, options_.github.retry_seconds, options_.github.poll_seconds}));
  while (!stop.stop_requested()) {
    bool busy = false;
    try {
      busy = wall_clock() >= session_.channel().status().held_until && step();
    } catch (const Stopping &) {
      return;
    } catch (const std::exception &error) {
      spdlog::error("cannot work with GitHub: {}", error.what());
      publish(error.what());
      Wakeup().wait(stop, std::chrono::seconds(5));
    }
    if (!busy)
      Wakeup().wait(stop, tick);
  }
}

void Bot::publish(const std::string &error) {
  Status status{.error = error, .waiting = poster_.waiting()};
  if (index_)
    status.last_poll = index_->last_poll();
  if (index_ && status.error.empty())
    status.error = index_->error();
  if (accusations_ && status.error.empty())
    status.error = accusations_->error();
  const std::scoped_lock lock(status_mutex_);
  status_ = std::move(status);
}

Bot::Status Bot::status() {
  const std::scoped_lock lock(status_mutex_);
  Status status = status_;
  status.channel = session_.channel().status();
  return status;
}

} // namespace culprit::github
