#include "server/triage/grouping.h"

#include "server/triage/judge.h"
#include "server/triage/track.h"

#include <fmt/core.h>

#include <set>

namespace culprit {
namespace {

constexpr std::string_view blamed = "blamed ";
constexpr std::string_view suspected = "suspected ";

IncidentState state_of(const std::vector<Finding> &findings, Cause cause) {
  const auto any = [&](IncidentState state) {
    return std::ranges::find(findings, state, &Finding::state) != findings.end();
  };
  if (any(IncidentState::Open) || cause == Cause::Flaky) // A flake's passes mean nothing.
    return IncidentState::Open;
  if (any(IncidentState::Reverted))
    return IncidentState::Reverted;
  return any(IncidentState::Fixed) ? IncidentState::Fixed : IncidentState::Disabled;
}

} // namespace

std::string incident_key(const Verdict &verdict, const Failure &failure, std::string_view track,
                         Id first_build) {
  if (verdict.cause == Cause::Regression)
    return blame_key(verdict.suspects.front().commit);
  if (verdict.cause == Cause::Flaky && has_own_symptom(failure) && !failure.silent)
    return fmt::format("flake {}", symptom_of(failure));
  if (verdict.cause != Cause::Unknown)
    return fmt::format("track {}", track);
  if (verdict.confidence >= likely && verdict.range_size > 0)
    return suspicion_key(verdict.suspects.front().commit);
  return fmt::format("build {} {}", first_build, symptom_of(failure));
}

std::string blame_key(std::string_view commit) { return fmt::format("{}{}", blamed, commit); }

std::string suspicion_key(std::string_view commit) {
  return fmt::format("{}{}", suspected, commit);
}

std::optional<std::string> commit_of_key(std::string_view key) {
  for (const std::string_view prefix : {blamed, suspected})
    if (key.starts_with(prefix))
      return std::string(key.substr(prefix.size()));
  return std::nullopt;
}

Regrouping regroup(std::vector<Move> moves,
                   const std::function<std::optional<Id>(const std::string &)> &owner,
                   const std::function<bool(Id)> &is_emptied) {
  // When an incident splits, its most urgent part keeps the id.
  std::ranges::stable_sort(moves, {}, &Move::cause);
  Regrouping result;
  std::set<Id> settled;
  for (const Move &move : moves)
    if (!result.ids.contains(move.key))
      if (const std::optional<Id> id = result.ids[move.key] = owner(move.key))
        settled.insert(*id);
  for (Move &move : moves) {
    std::ranges::sort(move.from);
    for (const Id old : move.from) {
      if (!settled.insert(old).second || !is_emptied(old))
        continue;
      if (std::optional<Id> &id = result.ids[move.key]; id)
        result.merged[old] = move.key;
      else
        id = old;
    }
  }
  return result;
}

const Finding &lead_finding(const std::vector<Finding> &findings) {
  return *std::ranges::min_element(findings, [](const Finding &a, const Finding &b) {
    if (a.track == b.track && a.cause != Cause::Regression) // The newest of a flake's recurrences.
      return a.last_seen > b.last_seen;
    return outranks(a.cause, a.confidence, b.cause, b.confidence);
  });
}

void summarize(Incident &incident, const std::vector<Finding> &findings, Time now) {
  incident.findings = 0;
  for (const Finding &finding : findings)
    incident.findings += 1 + finding.followers;
  incident.first_seen = std::ranges::min_element(findings, {}, &Finding::first_seen)->first_seen;
  incident.last_seen = std::ranges::max_element(findings, {}, &Finding::last_seen)->last_seen;
  incident.audible = std::ranges::any_of(findings, &Finding::audible);
  incident.state = state_of(findings, lead_finding(findings).cause);
  if (incident.state == IncidentState::Open && incident.last_seen <= now - quiet_after)
    incident.state = IncidentState::Quiet;
}

} // namespace culprit
