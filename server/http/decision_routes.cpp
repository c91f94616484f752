// The route by which a person overrules the model.
#include "server/http/fields.h"
#include "server/http/routes.h"
#include "storage/commits.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace culprit {
namespace {

constexpr Time longest_mute = 366 * seconds_per_day;

/// Unix seconds, or the start of a day in UTC.
std::optional<Time> read_date(const Json &body, const Fields &fields) {
  if (!body.value("until", Json()).is_string())
    return fields.number("until", no_end / 2);
  static const RE2 form(R"((\d{4})-(\d\d)-(\d\d))");
  int year = 0;
  unsigned month = 0, day = 0;
  if (!RE2::FullMatch(trim(fields.text("until", 100)), form, &year, &month, &day))
    return std::nullopt;
  const auto date = std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
  if (!date.ok())
    return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::sys_days(date)).time_since_epoch().count();
}

Decision read_decision(const Json &body) {
  const Fields fields(body);
  fields.refuse_misspellings({"action", "commit", "until", "author", "note"});
  const std::optional<Action> action = parse_enum<Action>(fields.required_text("action", 100));
  if (!action)
    fields.reject("action", "one of " + choices<Action>());
  Decision decision{.action = *action,
                    .author = std::string(trim(fields.text("author", 100))),
                    .note = std::string(trim(fields.text("note", 1000))),
                    .time = std::time(nullptr)};
  if (action == Action::Confirm || action == Action::Reject)
    decision.commit = trim(fields.required_text("commit", 100));
  if (action == Action::Mute) {
    decision.until = read_date(body, fields);
    if (decision.until <= decision.time || decision.until > decision.time + longest_mute)
      fields.reject("until", "within the coming year, in Unix seconds or as YYYY-MM-DD");
  }
  return decision;
}

/// The full hash of a commit that the incident's failing builds held.
std::string find_suspect(Db &db, const std::string &hash, const Incident &incident) {
  const std::optional<Commit> commit = find_commit(db, hash);
  if (!commit)
    throw HttpError(400, "'commit' must be a hash of the watched branch, with at least 7 digits");
  const std::optional<Commit> bad = find_commit(db, incident.verdict.bad);
  if (!bad || commit->position > bad->position)
    throw HttpError(
        409, fmt::format("{} landed after the incident's first failure", short_sha(commit->sha)));
  if (commit->position <= bad->position - max_range)
    throw HttpError(409,
                    fmt::format("{} is more than {} commits before the incident's first failure",
                                short_sha(commit->sha), max_range));
  return commit->sha;
}

} // namespace

Response post_decision(const Call &call) {
  Decision decision = read_decision(call.json_body());
  call.service.store.read([&](Db &db) {
    const Incident incident = current_incident(db, call);
    decision.incident = incident.id;
    if (!decision.commit.empty())
      decision.commit = find_suspect(db, decision.commit, incident);
  });
  return json_response(call.service.pipeline.decide(std::move(decision)), 201);
}

} // namespace culprit
