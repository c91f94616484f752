#include "server/bisect/run/buildbot_runner.h"

#include "storage/bisections.h"

#include <fmt/core.h>

namespace culprit {

std::optional<Id> BuildbotRunner::find_request(const Probe &probe) {
  constexpr Time clock_skew = 300;
  for (const auto &[request, buildset] :
       client_.requests_since(probe.builder, probe.asked_at - clock_skew))
    if (!store_.read([&](Db &db) { return is_request_taken(db, probe.builder, request); }) &&
        client_.is_forced(buildset, probe.commit, settings_.reason))
      return request;
  return std::nullopt;
}

void BuildbotRunner::follow(Probe &probe) {
  const RequestStanding standing = client_.standing(*probe.request);
  const bool cancelling = probe.state == ProbeState::Cancelling;
  probe.number = standing.number;
  if (standing.complete) {
    read_at_.erase(probe.id);
    // A result that came before the cancellation is still a result.
    probe.state = standing.has_result ? ProbeState::Built
                  : cancelling        ? ProbeState::Cancelled
                                      : ProbeState::Lost;
  } else if (!cancelling) {
    probe.state = standing.running_build ? ProbeState::Running : ProbeState::Waiting;
  } else if (standing.running_build) {
    client_.stop_build(*standing.running_build);
  } else {
    client_.cancel_request(*probe.request);
  }
}

Probe BuildbotRunner::advance(ProbeOrder order, Time now) {
  Probe &probe = order.probe;
  if (probe.request) {
    const auto moment = std::chrono::steady_clock::now();
    const auto [read, first] = read_at_.try_emplace(probe.id, moment);
    if (!first && moment - read->second < interval_)
      return probe;
    read->second = moment;
    const bool late = static_cast<double>(now - probe.asked_at) > settings_.timeout_minutes * 60;
    if (late)
      probe.state = ProbeState::Cancelling;
    try {
      follow(probe);
    } catch (const ForceRefusal &) {
      // Whoever may not cancel a request may still stop its build, once that starts.
      probe.state = ProbeState::Cancelling;
    }
    if (late && probe.state == ProbeState::Cancelled)
      probe.state = ProbeState::Lost;
    return probe;
  }
  // A second request for a revision would collapse one that still waits.
  if (probe.state == ProbeState::Planned &&
      std::ranges::any_of(order.others, [&](const Probe &other) {
        return other.commit == probe.commit && other.state == ProbeState::Waiting;
      }))
    return probe;
  try {
    probe.request = find_request(probe); // The reply to an earlier try may have been lost.
    if (probe.state == ProbeState::Cancelling) {
      probe.state = probe.request ? ProbeState::Cancelling : ProbeState::Cancelled;
      return probe;
    }
    if (!probe.request)
      probe.request = client_.force({settings_.scheduler, probe.builder, branch_, probe.commit,
                                     settings_.reason, order.bisection.crosses_build_files});
  } catch (const ForceRefusal &refusal) {
    throw RunnerRefusal(fmt::format("The Buildbot refuses to force a build: {}.", refusal.what()));
  }
  probe.state = ProbeState::Waiting;
  return probe;
}

} // namespace culprit
