// place_points.h - Does the commit change the test, file or function that failed, or one near it?
#pragma once
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

/// `file` is the failing test. Nothing if it only got remarks, or marks such as `UNSUPPORTED`.
Point point_in_test(const FileChange &file, const Clues &clues);

/// Offers `best` what ties any other file to the place of the failure.
void find_place(const FileChange &file, const Clues &clues, Point &best);

/// Tests and sources of one subsystem share a folder's name, such as "InstCombine" or "AMDGPU".
Point point_in_subsystem(const std::vector<const FileChange *> &code, const Clues &clues);

/// Whether one of the commit's files defines the failing unit test, which none of them did before.
Point point_in_unit_case(const Changes &changes, const Clues &clues);

} // namespace culprit
