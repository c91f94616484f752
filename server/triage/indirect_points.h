// indirect_points.h - Changes that cause a failure without sharing its very text.
#pragma once
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

/// Offers `best` a dropped include, a dropped library, or the opcode of a gained instruction.
void find_indirect(const FileChange &file, const Clues &clues, Point &best);

} // namespace culprit
