// infra.h - Faults of the machine or the network, which no commit caused.
//
// Each has a fixed cause, so that a full disk is one signature whichever command met it.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

/// The first fault among the `wanted` clues: Disk, Memory, Machine, Network and Checkout.
std::optional<Failure> read_infra(Lines lines, Clues wanted);

/// A build command that died of SIGKILL, as the status on `key` shows.
Failure read_killed(Lines lines, const Line *key);

/// Whether `text` is Buildbot saying that it stopped a command or lost its worker.
bool is_worker_fault(Text text);

/// `key` is such a line, or a report's step line that repeats one.
Failure read_worker_fault(Lines lines, const Line *key);

} // namespace culprit::parsing
