// steps.h - What Buildbot's steps mean for the failures in their logs.
#pragma once
#include "parsers/failure.h"
#include "storage/records/build.h"

namespace culprit {

/// Whether the step went wrong by itself, rather than being skipped or cancelled.
bool went_wrong(Result result);

/// False for a step that did not go wrong, and for one that an earlier step's @@@BUILD_STEP marker
/// opened: that only repeats a part of the earlier log, and its result is unreliable.
bool needs_parsing(const Build &build, const Step &step);

/// The step's failures, given what its log shows. Buildbot's word that it lost the worker outranks
/// a log that just stops.
std::vector<Failure> failures_of_step(const Step &step, std::vector<Failure> parsed);

/// Whether it is something other than a lit test's own failure, and so may have kept tests from
/// running.
bool is_other_trouble(const Failure &failure);

} // namespace culprit
