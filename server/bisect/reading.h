// reading.h - What does one probe say about its commit?
//
// The exit status is read as `git bisect run` reads it. Where the failure that is looked for is
// known, a run that shows only others is a skip: an unrelated break may hide it.
#pragma once
#include "storage/records/bisection.h"

namespace culprit {

constexpr int skip_status = 125;
constexpr int first_abort_status = 128;

/// For a status below `first_abort_status`.
ProbeResult result_of_status(int status);

/// Whether a failed run whose output shows `seen` has only failed in other ways than `wanted`.
/// Output in which nothing is recognised is taken at its exit status.
bool failed_otherwise(const std::vector<Failure> &wanted, const std::vector<Failure> &seen);

/// The same for probes that were builds, in their order. A red build without the failure is good
/// only if its tests ran to their end, as in the fleet. `is_test` says that the failure is lit's.
std::vector<ProbeResult> results_of(const std::vector<ProbeRun> &probes, bool is_test);

} // namespace culprit
