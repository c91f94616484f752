#include "server/github/replies.h"

#include "server/triage/posting.h"
#include "storage/records/json.h"
#include "storage/records/text.h"
#include "storage/records/untrusted_json.h"

#include <re2/re2.h>

namespace culprit::github {

bool is_json(const HttpReply &reply) { return Json::accept(reply.body); }

std::string complaint(const HttpReply &reply) {
  std::string text;
  try {
    const Json body = parse_untrusted(reply.body);
    text = text_or_empty(body, "message");
    for (const Json &error : body.contains("errors") ? body["errors"] : Json()) {
      const std::string message = text_or_empty(error, "message");
      text += "; " + (error.is_string() ? error.get<std::string>()
                      : message.empty() ? text_or_empty(error, "code")
                                        : message);
    }
  } catch (const JsonError &) {
    text.clear(); // A proxy's page says no more than its status.
  }
  if (const std::string needed = reply.header("x-accepted-github-permissions");
      reply.status == 403 && !needed.empty())
    text += "; it needs the permission " + needed;
  return text;
}

Trouble classify(const HttpReply &reply) {
  if (reply.status < 400 || reply.status >= 500)
    return Trouble::Unknown;
  if (reply.status == 401)
    return Trouble::Credentials;
  const std::string words = lowercase(complaint(reply));
  const std::optional<Quota> quota = read_quota(reply);
  const bool must_wait = reply.retry_after.count() > 0 || (quota && quota->remaining == 0);
  if (reply.status == 429 || (reply.status == 403 && must_wait) ||
      parsing::contains_any(words, {"rate limit", "submitted too quickly"}))
    return Trouble::Limited;
  if (parsing::contains_any(words, {"is locked", "been locked"}))
    return Trouble::Locked;
  if (reply.status == 404 || reply.status == 410)
    return Trouble::Missing;
  return reply.status == 422 ? Trouble::Invalid : Trouble::Denied;
}

std::optional<Quota> read_quota(const HttpReply &reply) {
  const auto number = [&](const char *name) {
    return parsing::leading_number<std::int64_t>(reply.header(name));
  };
  const std::optional<std::int64_t> remaining = number("x-ratelimit-remaining");
  if (!remaining)
    return std::nullopt;
  return Quota{number("x-ratelimit-limit").value_or(0), *remaining,
               number("x-ratelimit-reset").value_or(0)};
}

double limit_wait(const HttpReply &reply, int in_a_row, Instant now) {
  constexpr double least_blind_wait = 60;
  constexpr double longest = 2 * 3600; // A window is an hour, so more is a mistake.
  double wait = retry_delay(in_a_row, least_blind_wait);
  const std::optional<Quota> quota = read_quota(reply);
  if (reply.retry_after.count() > 0)
    wait = static_cast<double>(reply.retry_after.count());
  else if (quota && quota->remaining == 0 && static_cast<Instant>(quota->reset) + 1 > now)
    wait = static_cast<Instant>(quota->reset) + 1 - now;
  return std::min(wait, longest);
}

std::string next_link(const HttpReply &reply) {
  static const RE2 next(R"(<([^>]*)>[^,<]*;\s*rel="?next\b)", RE2::Latin1);
  std::string url;
  RE2::PartialMatch(reply.header("link"), next, &url);
  return url;
}

} // namespace culprit::github
