#include "server/pipeline/bisections.h"

#include "server/bisect/plan.h"
#include "server/bisect/reading.h"
#include "server/triage/grouping.h"
#include "storage/bisections.h"
#include "storage/commits.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/queues.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

void tell(Db &db, const Bisection &bisection, const std::string &text) {
  if (const std::optional<Id> finding = finding_of(db, bisection)) {
    const Id incident = load_finding(db, *finding).incident;
    add_event(db, incident, {std::time(nullptr), EventKind::Narrowed, text});
    spdlog::info("incident {}: {}", incident, text);
  }
}

} // namespace

int LoadedProbes::point_of(Db &db, const Probe &probe) const {
  return static_cast<int>(find_commit(db, probe.commit).value().position - range.good);
}

std::optional<LoadedProbes> load_probes(Db &db, const Bisection &bisection, std::string_view track,
                                        const Failure &failure) {
  const std::optional<Commit> good = find_commit(db, bisection.good);
  const std::optional<Commit> bad = find_commit(db, bisection.bad);
  if (!good || !bad)
    return std::nullopt;
  const int commits = static_cast<int>(bad->position - good->position);
  LoadedProbes loaded{
      {good->position,
       {std::ssize(bisection.prior) == commits + 1 ? bisection.prior : even_prior(commits),
        bisection.deterministic}}};
  const std::vector<ProbeRun> runs =
      load_probe_runs(db, bisection.id, track, follows_one_test(failure) ? failure.test : "");
  for (size_t i = 0; const ProbeResult result : results_of(runs, !failure.test.empty())) {
    loaded.range.search.add(static_cast<int>(runs[i].position - good->position), result);
    loaded.results[runs[i++].probe] = result;
  }
  return loaded;
}

std::optional<LoadedProbes> load_probes(Db &db, const Bisection &bisection) {
  const std::optional<Id> finding = finding_of(db, bisection);
  const std::optional<StoredFailure> stored =
      finding ? load_failure(db, load_finding(db, *finding).first_failure) : std::nullopt;
  return stored ? load_probes(db, bisection, bisection.track, stored->failure) : std::nullopt;
}

std::string why_not_startable(const Incident &incident, const BisectSettings &settings) {
  if (std::string why = why_not_bisectable(incident); !why.empty())
    return why;
  if (settings.runners.empty())
    return "No runner is configured.";
  return settings.runner_for(incident) ? "" : "No runner stands in for the incident's builders.";
}

void start_bisection(Db &db, const Incident &incident, const BisectSettings &settings,
                     bool by_person, Time now) {
  const RunnerSettings &runner = *settings.runner_for(incident);
  std::optional<Bisection> bisection = bisection_of_incident(db, incident.id);
  if (bisection && bisection->state == BisectionState::Running) {
    bisection->by_person = bisection->by_person || by_person;
    save_bisection(db, *bisection);
    return;
  }
  if (bisection && bisection->state != BisectionState::Settled &&
      bisection->state != BisectionState::Failed && bisection->runner == runner.name &&
      load_probes(db, *bisection)) {
    bisection->state = BisectionState::Running;
    bisection->note.clear();
    bisection->by_person = by_person;
    bisection->most_probes =
        std::ssize(probes_of(db, bisection->id)) + settings.probes_per_incident;
    save_bisection(db, *bisection);
    tell(db, *bisection, "A person took up the bisection again.");
    return;
  }
  const std::vector<Finding> findings = findings_of_incident(db, incident.id);
  const Finding &lead = lead_finding(findings);
  bisection = {.runner = runner.name,
               .by_person = by_person,
               .deterministic = runner.deterministic,
               .track = lead.track,
               .build = lead.first_build,
               .good = incident.verdict.good,
               .bad = incident.verdict.bad,
               .most_probes = settings.probes_per_incident,
               .started_at = now};
  queue_tracks_of_bisection(db, insert_bisection(db, *bisection, incident.id));
  tell(db, *bisection,
       fmt::format("{} a bisection of {} on the runner {}.",
                   by_person ? "A person started" : "The fleet left it undecided, which started",
                   count_of(incident.verdict.range_size, "commit"), code_span(runner.name)));
}

void end_bisection(Db &db, Id id, BisectionState state, const std::string &note) {
  Bisection bisection = load_bisection(db, id);
  if (bisection.state != BisectionState::Running)
    return;
  bisection.state = state;
  bisection.note = note;
  save_bisection(db, bisection);
  tell(db, bisection, "The bisection ended. " + note);
}

std::int64_t probes_today(Db &db, Time now) {
  return count_probes_since(db, now - seconds_per_day + 1);
}

} // namespace culprit
