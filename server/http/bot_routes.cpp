// The routes that show and steer the comment bot.
#include "server/github/bot.h"
#include "server/github/pause.h"
#include "server/http/fields.h"
#include "server/http/routes.h"
#include "storage/posts.h"
#include "storage/pulls.h"
#include "storage/records/json.h"

#include <spdlog/spdlog.h>

#include <cmath>

namespace culprit {
namespace {

Json github_json(Db &db, github::Bot &bot) {
  const github::Bot::Status status = bot.status();
  const github::Channel::Status &channel = status.channel;
  const PullCounts pulls = count_open_pulls(db);
  Json out = {{"repo", bot.options().github.repo},
              {"error", or_null(status.error.empty() ? pulls.error : status.error)},
              {"last_error", nullptr},
              {"quota", nullptr},
              {"held_until", nullptr},
              {"last_poll", status.last_poll},
              {"open_pulls", pulls.open},
              {"unread_pulls", pulls.unread}};
  if (!channel.last_error.empty())
    out["last_error"] = {{"message", channel.last_error},
                         {"time", static_cast<Time>(channel.last_error_at)}};
  if (const std::optional<github::Quota> &quota = channel.quota)
    out["quota"] = {
        {"limit", quota->limit}, {"remaining", quota->remaining}, {"reset", quota->reset}};
  if (channel.held_until > github::wall_clock())
    out["held_until"] = static_cast<Time>(std::ceil(channel.held_until));
  return out;
}

/// Stores the change, and answers with the new state.
Response steer(const Call &call, const std::function<void(Db &)> &change) {
  call.service.store.write(change);
  return get_bot(call);
}

} // namespace

Json bot_status(const Service &service) {
  constexpr int most_problems = 20;
  const CommentPolicy &policy = service.pipeline.options().comments.policy;
  const Instant now = github::wall_clock();
  return service.store.read([&](Db &db) -> Json {
    const std::optional<github::Pause> pause = github::load_pause(db);
    return {{"posting", policy.post},
            {"paused",
             pause ? Json{{"since", pause->since}, {"reason", or_null(pause->reason)}} : Json()},
            {"hourly_cap", policy.hourly_cap},
            {"sent_last_hour", count_sent_posts(db, now - 3600)},
            {"unsent", count_unsent_posts(db)},
            {"waiting_for", service.bot ? Json(service.bot->status().waiting) : Json::object()},
            {"problems", failed_posts(db, now - 7 * seconds_per_day, most_problems)},
            {"github", service.bot ? github_json(db, *service.bot) : Json()}};
  });
}

Response get_bot(const Call &call) { return json_response(bot_status(call.service)); }

Response pause_bot(const Call &call) {
  constexpr size_t longest_reason = 500;
  const Json body = call.body.empty() ? Json::object() : call.json_body();
  const github::Pause pause{std::time(nullptr),
                            std::string(Fields(body).text("reason", longest_reason))};
  spdlog::info("posting is paused");
  return steer(call, [&](Db &db) { github::save_pause(db, pause); });
}

Response resume_bot(const Call &call) {
  spdlog::info("posting is no longer paused");
  return steer(call, [](Db &db) { github::save_pause(db, std::nullopt); });
}

Response retry_bot(const Call &call) { return steer(call, retry_failed_posts); }

Response list_reply_page(const Call &call) {
  const std::vector<Post> replies = call.service.store.read([&](Db &db) {
    return list_replies(db, call.number("cursor").value_or(no_end), call.limit() + 1);
  });
  Json items = Json::array();
  for (const Post &reply : replies)
    items.emplace_back(reply)["body"] = reply.body;
  return page_response(std::move(items), call.limit(),
                       [&](size_t last) { return std::to_string(replies[last].id); });
}

} // namespace culprit
