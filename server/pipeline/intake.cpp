#include "server/pipeline/intake.h"

#include "server/triage/clues.h"
#include "server/triage/grouping.h"
#include "server/triage/steps.h"
#include "server/triage/track.h"
#include "storage/builds.h"
#include "storage/failures.h"
#include "storage/incidents.h"
#include "storage/logs.h"
#include "storage/queues.h"

#include <set>

namespace culprit {
namespace {

constexpr std::string_view clock_setting = "lab time";

} // namespace

std::vector<Failure> parse_step(Db &db, const Build &build, Step &step, ParseOptions options) {
  if (!needs_parsing(build, step))
    return {};
  options.step_failed = true;
  LogParser parser(options);
  read_log(db, step.id, [&](std::string_view bytes) { parser.feed(bytes); });
  ParsedLog log = parser.finish();
  step.truncated = step.truncated || log.truncated;
  step.finished_lit_runs = log.finished_lit_runs;
  step.sections = std::move(log.sections);
  return failures_of_step(step, std::move(log.failures));
}

void take_in(Store &store, const History &history, Id id, const ParseOptions &options) {
  std::vector<std::pair<const Step *, std::vector<Failure>>> parsed;
  Build build;
  store.read([&](Db &db) {
    build = load_build(db, id);
    for (Step &step : build.steps)
      if (!step.parsed)
        parsed.emplace_back(&step, parse_step(db, build, step, options));
  });

  store.write([&](Db &db) {
    if (build.placement == Placement::Queued) {
      save_setting(db, clock_setting, std::to_string(build.finished_at));
      quiet_incidents_until(db, build.finished_at - quiet_after);
    } else {
      queue_tracks_of_build(db, id); // Those of the failures that are about to be replaced.
      unblock_tracks(db);            // Some may have waited for the logs that it now has.
    }
    const std::string &machine = build.worker.empty() ? build.builder : build.worker;
    for (const auto &[step, failures] : parsed) {
      delete_failures_of_step(db, id, step->id);
      std::set<std::string_view> suites;
      for (const Failure &failure : failures) {
        insert_failure(db, id, step->id, track_of(failure, machine, step->name),
                       symptom_of(failure), failure);
        if (build.placement != Placement::Probe && !failure.test.empty() &&
            suites.insert(test_suite(failure)).second)
          note_suite(db, build.builder, test_suite(failure));
      }
      save_parsed_step(db, *step, std::ranges::any_of(failures, is_other_trouble));
    }
    history.place_build(db, build);
    finish_build(db, id);
  });
}

Time lab_time(Db &db) { return std::stoll(load_setting(db, clock_setting).value_or("0")); }

} // namespace culprit
