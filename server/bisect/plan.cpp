#include "server/bisect/plan.h"

#include "server/bisect/answer.h"
#include "server/bisect/next_probe.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::optional<Plan> find_end(const Situation &now) {
  constexpr int most_lost = 3;
  const Search &search = now.search;
  const int tries = search.deterministic ? 1 : now.intermittent ? 20 : 3;
  if (const Runs bad = search.at(search.last()); search.total().failures == 0) {
    if (bad.untestable())
      return Plan{BisectionState::Failed, "On the bad commit, the runner failed in another way or "
                                          "skipped, so it cannot show the failure."};
    if (bad.passes >= tries)
      return Plan{BisectionState::Failed,
                  fmt::format("The runner passed {} on the bad commit, so it may be unable to show "
                              "the failure. Its passes clear nobody.",
                              count_of(bad.passes, "time"))};
  } else if (const Answer answer = find_answer(search); answer.kind == AnswerKind::Contradiction) {
    return Plan{BisectionState::Failed,
                "The results contradict each other, though the runner is set to be deterministic."};
  } else if (answer.kind != AnswerKind::Unfinished) {
    return Plan{BisectionState::Settled,
                answer.kind == AnswerKind::Skipped
                    ? fmt::format("Skips leave {} undecided.",
                                  count_of(answer.last - answer.first + 1, "commit"))
                    : describe_results(search, answer)};
  }
  if (!now.needed)
    return Plan{BisectionState::Unneeded, "The incident was decided otherwise, or is over."};
  if (now.lost_in_a_row >= most_lost)
    return Plan{
        BisectionState::Failed,
        fmt::format("{} probes in a row were lost, timed out or met a fault of the machine.",
                    now.lost_in_a_row)};
  if (now.left <= 0 && now.pending.empty())
    return Plan{BisectionState::Exhausted, "It has had as many probes as one incident may."};
  return std::nullopt;
}

} // namespace

std::string why_not_bisectable(const Incident &incident) {
  if (incident.verdict.cause == Cause::Infra)
    return "A fault of a machine has no commit to find.";
  if (incident.verdict.good.empty() || incident.verdict.range_size == 0)
    return "No range of commits is known for the incident.";
  return "";
}

bool wants_bisection(const Incident &incident, const BisectSettings &settings, Time now) {
  return settings.automatic && incident.state == IncidentState::Open &&
         incident.verdict.cause == Cause::Unknown && !incident.muted_until &&
         static_cast<double>(now - incident.first_seen) >= settings.wait_minutes * 60 &&
         now - incident.last_seen < seconds_per_day && why_not_bisectable(incident).empty();
}

Plan make_plan(const Situation &now) {
  if (std::optional<Plan> end = find_end(now))
    return *end;
  const Search &search = now.search;
  const bool shown = search.total().failures > 0;
  Plan plan;
  std::vector<int> running;
  for (const int point : now.pending)
    (shown && is_useless(search, point) ? plan.cancel : running).push_back(point);
  while (std::ssize(plan.start) < std::min({now.places, now.left_today, now.left})) {
    // First the runner must show the failure. Other probes go along only with its first try.
    std::optional<int> point = search.last();
    if (shown || (contains(running, *point) && search.at(*point).results() == 0))
      point = next_probe(search, running);
    else if (contains(running, *point) && !now.intermittent)
      break;
    if (!point)
      break;
    running.push_back(*point);
    plan.start.push_back(*point);
  }
  if (running.empty() && now.left_today <= 0)
    plan.note = "The day's probes are spent. It goes on as they come free.";
  return plan;
}

} // namespace culprit
