#include "server/triage/timeline.h"

#include "server/triage/reverts.h"
#include "server/triage/track.h"
#include "storage/records/text.h"

#include <fmt/chrono.h>

namespace culprit {
namespace {

std::string blamed_commit(const Verdict &verdict) {
  return verdict.cause == Cause::Regression ? verdict.suspects.front().commit : "";
}

std::string describe(const Verdict &verdict) {
  if (verdict.cause == Cause::Regression) {
    const Suspect &suspect = verdict.suspects.front();
    return fmt::format("Blamed on {} ({}).", cite({.sha = suspect.commit, .pr = suspect.pr}),
                       percent(verdict.confidence));
  }
  return fmt::format("Judged {}. {}", to_string(verdict.cause), verdict.reason);
}

std::optional<Event> change_of_state(const Incident &before, const Incident &after, Time now) {
  const auto by = [](const std::optional<Commit> &commit) {
    return commit ? " with " + cite(*commit) : "";
  };
  if (after.state == before.state || after.verdict.cause == Cause::Flaky)
    return std::nullopt;
  switch (after.state) {
  case IncidentState::Open:
    return Event{now, EventKind::Reopened, "It fails again."};
  case IncidentState::Reverted:
    return Event{after.revert ? after.revert->time : now, EventKind::Reverted,
                 fmt::format("The commit was reverted{}.", by(after.revert))};
  case IncidentState::Fixed:
    return Event{now, EventKind::Fixed, fmt::format("It passes again{}.", by(after.fix))};
  case IncidentState::Disabled:
    return Event{now, EventKind::Disabled,
                 fmt::format("The test stopped running{}.", by(after.fix))};
  case IncidentState::Quiet:
    break;
  }
  return std::nullopt;
}

} // namespace

std::vector<Event> events_between(const Incident &before, const Incident &after, Time now) {
  std::vector<Event> events;
  if (after.findings == 0)
    return events;
  const bool is_new = before.findings == 0;
  for (const BuilderShare &share : after.builders) {
    if (std::ranges::find(before.builders, share.name, &BuilderShare::name) !=
        before.builders.end())
      continue;
    const std::string where =
        fmt::format("build {} of {}", share.first_number, code_span(share.name));
    events.push_back(
        is_new && events.empty()
            ? Event{after.first_seen, EventKind::Opened,
                    fmt::format("{} failed in {}.", code_span(subject_of(after.failure)), where)}
            : Event{now, EventKind::Spread, fmt::format("It also failed in {}.", where)});
  }
  const Verdict &was = before.verdict;
  const Verdict &is = after.verdict;
  const bool seeks_commit = is.cause == Cause::Unknown || is.cause == Cause::Regression;
  if (!is_new && seeks_commit && is.range_size > 0 && is.range_size < was.range_size)
    events.push_back({now, EventKind::Narrowed,
                      fmt::format("The range narrowed from {} to {}.", was.range_size,
                                  count_of(is.range_size, "commit"))});
  if (is_new || is.cause != was.cause || blamed_commit(is) != blamed_commit(was))
    events.push_back({now, EventKind::Judged, describe(is)});
  if (std::optional<Event> event = change_of_state(before, after, now))
    events.push_back(std::move(*event));
  if (after.reland && !before.reland)
    events.push_back({after.reland->time, EventKind::Relanded,
                      fmt::format("The commit landed again as {}.", cite(*after.reland))});
  return events;
}

Event event_of(const Decision &decision) {
  const std::string commit = short_sha(decision.commit);
  const std::array<std::string, names(Action{}).size()> deeds = {
      "confirmed " + commit,
      "rejected " + commit,
      "marked it as a flake",
      fmt::format("muted it until {:%F %R} UTC", fmt::gmtime(decision.until.value_or(0))),
      "ended the mute",
      "withdrew all decisions"};
  return {decision.time, EventKind::Decided,
          fmt::format("{} {}{}.", decision.author.empty() ? "A person" : code_span(decision.author),
                      deeds.at(static_cast<size_t>(decision.action)),
                      decision.note.empty() ? "" : ": " + code_span(decision.note))};
}

} // namespace culprit
