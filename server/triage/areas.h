// areas.h - Which areas do a commit, a failure or a PR's title belong to?
#pragma once
#include "parsers/failure.h"
#include "server/triage/layout.h"
#include "storage/records/changes.h"
#include "storage/records/commit.h"

namespace culprit {

/// Whether some area needs the file's changed functions.
bool areas_need_functions(const std::vector<Area> &areas, const std::string &path);

/// Changes whenever the areas would match other changes.
std::string rules_fingerprint(const std::vector<Area> &areas);

std::vector<AreaTouch> find_touches(const std::vector<Area> &areas, const Changes &changes);
/// The same for an open PR. A source file that is not `read` may have changed any function, so its
/// path decides.
std::vector<AreaTouch> find_possible_touches(const std::vector<Area> &areas,
                                             const Changes &changes);
std::vector<std::string> area_names(const std::vector<AreaTouch> &touches);

/// The areas that hold the failing test or file, or a function on the stack.
std::vector<std::string> areas_of_failure(const std::vector<Area> &areas, const Failure &failure);

/// The areas' functions that a piece of prose names.
std::vector<AreaTouch> find_mentions(const std::vector<Area> &areas, std::string_view text);

} // namespace culprit
