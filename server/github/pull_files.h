// pull_files.h - What an open PR changes: its files, and the functions in them.
#pragma once
#include "server/github/api.h"
#include "server/triage/layout.h"

namespace culprit::github {

/// Whether the file can have functions, and an area goes by them.
bool is_area_source(const std::vector<Area> &areas, const std::string &path);

/// A modified source file costs a request of its own, so only those of the areas and a few more are
/// `read`. With `lenient`, one that cannot be fetched stays unread. Throws Error.
Changes read_pull_files(Session &session, int number, const std::vector<Area> &areas, bool lenient);

} // namespace culprit::github
