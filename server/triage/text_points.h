// text_points.h - Is a name or a message of the failure on a line that the commit changed?
#pragma once
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

/// Offers `best` what the file's changed lines show.
void find_text(const FileChange &file, const Clues &clues, Point &best);

} // namespace culprit
