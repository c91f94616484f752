// test_marks.h - The lines by which a test says where it does not run, or may fail.
#pragma once
#include "storage/records/diff_line.h"

namespace culprit {

/// A new line that keeps the test from running somewhere, or excuses its failure.
bool is_restriction(const DiffLine &line);

} // namespace culprit
