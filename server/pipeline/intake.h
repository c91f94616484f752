// intake.h - The first stage: parses a stored build's logs and puts the build on the branch.
#pragma once
#include "parsers/log_parser.h"
#include "server/pipeline/history.h"
#include "storage/failures.h"

#include <set>

namespace culprit {

/// The failures in the stored log of `step`, one of the build's. Notes in `step` what else it
/// finds.
std::vector<Failure> parse_step(Db &db, const Build &build, Step &step, ParseOptions options);

/// What a build's unparsed steps hold, ready to be saved.
struct Reading {
  struct ReadStep {
    Step step;
    bool other_trouble = false;
    std::vector<NewFailure> failures;
  };
  Id build = 0;
  std::vector<ReadStep> steps;
  std::vector<Crowd> founded;
  std::set<std::string, std::less<>> suites;
};

/// The slow half of take_in(), which saves nothing and may run on any thread.
Reading read_build(Store &store, const Placer &place, Id id, const ParseOptions &options);
/// Also dequeues the build, queues the tracks that it bears on, and moves the lab's clock.
void save_reading(Store &store, const History &history, const Reading &reading);

void take_in(Store &store, const History &history, Id id, const ParseOptions &options);

/// The lab's clock: when the build that was taken in last had finished. Verdicts and comments go by
/// it, so that a replay gives what the live run gave.
Time lab_time(Db &db);

} // namespace culprit
