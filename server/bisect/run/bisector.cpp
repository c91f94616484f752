#include "server/bisect/run/bisector.h"

#include "server/bisect/plan.h"
#include "server/buildbot/poller.h"
#include "server/pipeline/bisections.h"
#include "storage/bisections.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incident_lists.h"
#include "storage/incidents.h"

#include <spdlog/spdlog.h>

#include <ranges>

namespace culprit {
namespace {

/// A Buildbot drops what it does not understand, and a builder may ignore the revision.
bool built_another_commit(Db &db, const Build &build, const std::string &commit) {
  std::vector<std::string> named = build.checkouts;
  named.push_back(build.revision);
  for (const std::string &hash : named)
    if (const std::optional<Commit> built = find_commit(db, hash))
      return built->sha != commit;
  return true;
}

bool met_machine_fault(Db &db, const Build &build) {
  const std::vector<StoredFailure> failures = failures_of_build(db, build.id);
  return !failures.empty() && std::ranges::all_of(failures, [](const StoredFailure &stored) {
    return stored.failure.kind == FailureKind::Infra;
  });
}

std::int64_t count_open_probes(Db &db, const std::string &runner) {
  std::int64_t count = 0;
  for (const Bisection &bisection : active_bisections(db))
    if (bisection.runner == runner)
      count += std::ranges::count_if(probes_of(db, bisection.id), &Probe::is_open);
  return count;
}

/// Adds all but the places and what is left today.
Situation load_situation(Db &db, const Bisection &bisection, const Finding &finding,
                         LoadedProbes &loaded) {
  const Incident incident = load_incident(db, finding.incident).value();
  const std::vector<Probe> probes = probes_of(db, bisection.id);
  Situation now{.search = loaded.range.search,
                .needed = bisection.by_person ||
                          (incident.verdict.cause == Cause::Unknown &&
                           incident.state == IncidentState::Open && !incident.muted_until),
                .intermittent = finding.intermittent || finding.cause == Cause::Flaky,
                .left = bisection.most_probes - std::ssize(probes)};
  for (const Probe &probe : probes) {
    if (probe.is_pending())
      now.pending.push_back(loaded.point_of(db, probe));
    if (probe.state == ProbeState::Lost || probe.state == ProbeState::Done)
      now.lost_in_a_row = probe.state == ProbeState::Lost ? now.lost_in_a_row + 1 : 0;
  }
  return now;
}

} // namespace

void Bisector::start_wanted(Time now) {
  constexpr int newest = 200;
  const auto find = [&](Db &db) {
    std::vector<Incident> wanted = list_incidents(
        db, {.state = IncidentState::Open, .cause = Cause::Unknown, .limit = newest});
    std::erase_if(wanted, [&](const Incident &incident) {
      return !wants_bisection(incident, settings_, now) || !settings_.runner_for(incident) ||
             bisection_of_incident(db, incident.id);
    });
    return wanted;
  };
  if (settings_.automatic && !runners_.empty() && !store_.read(find).empty() && caught_up_())
    store_.write([&](Db &db) {
      for (const Incident &incident : find(db) | std::views::reverse)
        start_bisection(db, incident, settings_, false, now);
    });
}

/// Moves a probe on from `Built` once its build has been read.
Probe Bisector::collect(Probe probe, const Bisection &bisection, Time now) {
  const double patience = 2 * settings_.named(bisection.runner)->timeout_minutes * 60;
  store_.read([&](Db &db) {
    const std::optional<Id> id = find_build(db, probe.builder, probe.number.value());
    if (!id || !is_fully_read(db, *id)) {
      if (!id && static_cast<double>(now - probe.asked_at) > patience && caught_up_())
        probe.state = ProbeState::Lost;
      return;
    }
    const Build build = load_build(db, *id);
    if (build.steps.empty() || met_machine_fault(db, build))
      probe.state = ProbeState::Lost;
    else if (built_another_commit(db, build, probe.commit))
      throw RunnerRefusal(fmt::format("{} #{} did not build the commit that it was asked for.",
                                      build.builder, build.number));
    else
      probe.state = ProbeState::Done;
  });
  return probe;
}

void Bisector::advance_probes(const Bisection &bisection, Time now) {
  const auto runner = runners_.find(bisection.runner);
  std::vector<Probe> probes = store_.read([&](Db &db) { return probes_of(db, bisection.id); });
  for (Probe &stored : probes) {
    if (!stored.is_open())
      continue;
    Probe probe = stored;
    std::string refusal;
    try {
      if (runner == runners_.end() || runner->second->builder() != probe.builder)
        throw RunnerRefusal("Its runner is no longer in the config.");
      if (probe.state != ProbeState::Built) {
        // A person may have stopped it while an earlier probe was being asked for.
        if (store_.read([&](Db &db) { return load_bisection(db, bisection.id).state; }) !=
            BisectionState::Running)
          probe.state = ProbeState::Cancelling;
        probe = runner->second->advance({probe, bisection, probes}, now);
      }
      if (probe.state == ProbeState::Built)
        probe = collect(probe, bisection, now);
    } catch (const RunnerRefusal &error) {
      probe.state = ProbeState::Lost;
      refusal = error.what();
    }
    if (probe == stored)
      continue;
    store_.write([&](Db &db) {
      save_probe(db, stored = probe);
      if (probe.state == ProbeState::Done)
        queue_tracks_of_bisection(db, bisection.id);
      if (!refusal.empty())
        end_bisection(db, bisection.id, BisectionState::Failed, refusal);
    });
  }
}

void Bisector::plan(Id id, Time now) {
  Bisection bisection;
  Plan plan;
  std::vector<Probe> changed;
  store_.read([&](Db &db) {
    bisection = load_bisection(db, id);
    plan = {bisection.state, bisection.note};
    // It waits for the judgement that takes in its last result.
    if (bisection.state != BisectionState::Running || is_track_queued(db, bisection.track))
      return;
    const std::optional<Id> finding = finding_of(db, bisection);
    std::optional<LoadedProbes> loaded = load_probes(db, bisection);
    const RunnerSettings *runner = settings_.named(bisection.runner);
    if (!runner) {
      plan = {BisectionState::Failed, "Its runner is no longer in the config."};
    } else if (!finding || !loaded) {
      plan = {BisectionState::Unneeded, "Its commits left the branch, or its log was read anew."};
    } else {
      Situation situation = load_situation(db, bisection, load_finding(db, *finding), *loaded);
      situation.places = runner->parallel - count_open_probes(db, runner->name);
      situation.left_today = settings_.daily_probes - probes_today(db, now);
      plan = make_plan(situation);
      for (Probe &probe : probes_of(db, id))
        if (probe.state < ProbeState::Built && contains(plan.cancel, loaded->point_of(db, probe))) {
          probe.state = ProbeState::Cancelling;
          changed.push_back(probe);
        }
      for (const int point : plan.start)
        changed.push_back({.bisection = id,
                           .commit = commit_at(db, loaded->range.good + point).value().sha,
                           .asked_at = now,
                           .builder = runners_.at(runner->name)->builder()});
      if (plan.state == BisectionState::Running && troubles_.contains(runner->name))
        plan.note = troubles_[runner->name].note;
    }
  });
  if (plan.state == bisection.state && plan.note == bisection.note && changed.empty())
    return;
  store_.write([&](Db &db) {
    bisection = load_bisection(db, id);
    if (plan.state != BisectionState::Running || bisection.state != BisectionState::Running) {
      end_bisection(db, id, plan.state, plan.note);
      return;
    }
    bisection.note = plan.note;
    save_bisection(db, bisection);
    for (const Probe &probe : changed)
      save_probe(db, probe);
  });
}

void Bisector::step(Time now) {
  start_wanted(now);
  for (const Bisection &bisection : store_.read(active_bisections)) {
    plan(bisection.id, now);
    if (const auto trouble = troubles_.find(bisection.runner);
        trouble != troubles_.end() && now < trouble->second.retry_at)
      continue;
    try {
      advance_probes(bisection, now);
      troubles_.erase(bisection.runner);
    } catch (const std::runtime_error &error) {
      const auto *fetch = dynamic_cast<const FetchError *>(&error);
      Trouble &trouble = troubles_[bisection.runner];
      if (trouble.count == 0)
        spdlog::warn("the runner '{}' is held up: {}; will keep trying", bisection.runner,
                     error.what());
      const Seconds wait =
          backoff(++trouble.count, fetch ? fetch->retry_after : std::chrono::seconds());
      trouble.retry_at = now + static_cast<Time>(wait.count());
      trouble.note = fmt::format("Its runner is held up, and will try again: {}.", error.what());
    }
  }
}

void Bisector::run(const std::stop_token &stop, std::chrono::duration<double> interval) {
  for (std::string last_error; !stop.stop_requested(); Wakeup().wait(stop, interval)) {
    try {
      step(std::time(nullptr));
      last_error.clear();
    } catch (const std::exception &error) {
      if (std::exchange(last_error, error.what()) != error.what())
        spdlog::error("cannot bisect: {}", error.what());
    }
  }
}

} // namespace culprit
