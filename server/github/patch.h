// patch.h - Both versions of a file, from the new one and GitHub's patch.
//
// A hunk's header often names the wrong function, so the functions are found in the whole file, as
// for a merged commit. Running the patch backwards spares fetching the old version.
#pragma once
#include "storage/records/diff_line.h"

namespace culprit::github {

struct Unpatched {
  std::string old_text;
  std::vector<DiffLine> lines;
};

/// Nothing if the patch does not fit `new_text`.
std::optional<Unpatched> unpatch(std::string_view new_text, std::string_view patch);

/// The new text of a file that the patch adds or deletes.
std::string added_text(std::string_view patch);

} // namespace culprit::github
