#include "server/pipeline/intake.h"

#include "server/pipeline/memberships.h"
#include "server/triage/clues.h"
#include "server/triage/crowds.h"
#include "server/triage/grouping.h"
#include "server/triage/steps.h"
#include "server/triage/track.h"
#include "storage/builds.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/logs.h"
#include "storage/queues.h"

namespace culprit {
namespace {

constexpr std::string_view clock_setting = "lab time";

void add_step(Db &db, Reading &reading, const Build &build, const Step &step,
              const std::vector<Failure> &failures) {
  const std::string &machine = build.worker.empty() ? build.builder : build.worker;
  const bool is_evidence =
      build.placement == Placement::Placed || build.placement == Placement::Waiting;
  std::vector<std::string> tracks;
  tracks.reserve(failures.size());
  for (const Failure &failure : failures) {
    tracks.push_back(track_of(failure, machine, step.name));
    if (!failure.test.empty())
      reading.suites.emplace(test_suite(failure));
  }
  Reading::ReadStep &read = reading.steps.emplace_back(
      Reading::ReadStep{step, std::ranges::any_of(failures, is_other_trouble)});
  Memberships memberships(db, build);
  const KnownTracks known{[&](const std::string &track) { return memberships.crowd_of(track); },
                          [&](const std::string &track) { return is_watched(db, track); }};
  for (const auto &[track, members, founded] : gather(failures, tracks, known)) {
    std::vector<const Failure *> followers;
    for (const size_t index : std::span(members).subspan(1))
      followers.push_back(&failures[index]);
    if (founded && is_evidence) {
      Crowd &crowd = reading.founded.emplace_back(Crowd{track});
      for (const size_t index : members)
        crowd.members.emplace_back(tracks[index], failures[index].test);
    }
    const Failure &leader = failures[members.front()];
    read.failures.push_back({track, symptom_of(leader), leader, pack_followers(followers)});
  }
}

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

Reading read_build(Store &store, const Placer &place, Id id, const ParseOptions &options) {
  return store.read([&](Db &db) {
    Reading reading{id};
    Build build = load_build(db, id);
    place(db, build);
    for (Step &step : build.steps)
      if (!step.parsed) {
        const std::vector<Failure> failures = parse_step(db, build, step, options);
        add_step(db, reading, build, step, failures);
      }
    return reading;
  });
}

void save_reading(Store &store, const History &history, const Reading &reading) {
  const Id id = reading.build;
  store.write_derived([&](Db &db) {
    Build build = load_build(db, id);
    if (build.placement == Placement::Queued) {
      save_setting(db, clock_setting, std::to_string(build.finished_at));
      quiet_incidents_until(db, build.finished_at - quiet_after);
    } else {
      queue_tracks_of_build(db, id); // Those of the failures that are about to be replaced.
      unblock_tracks(db);            // Some may have waited for the logs that it now has.
    }
    for (const auto &[step, other_trouble, failures] : reading.steps) {
      delete_failures_of_step(db, id, step.id);
      for (const NewFailure &failure : failures)
        insert_failure(db, id, step.id, failure);
      save_parsed_step(db, step, other_trouble);
    }
    for (const Crowd &crowd : reading.founded)
      found_crowd(db, crowd);
    if (build.placement != Placement::Probe)
      for (const std::string &suite : reading.suites)
        note_suite(db, build.builder, suite);
    history.place_build(db, build);
    finish_build(db, id);
  });
}

void take_in(Store &store, const History &history, Id id, const ParseOptions &options) {
  save_reading(store, history, read_build(store, history.placer(), id, options));
}

Time lab_time(Db &db) { return std::stoll(load_setting(db, clock_setting).value_or("0")); }

} // namespace culprit
