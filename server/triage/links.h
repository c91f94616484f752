// links.h - Ties a failure to the PRs that touch an area, whether or not they are to blame.
#pragma once
#include "storage/records/pull.h"
#include "storage/records/verdict.h"

namespace culprit {

/// A PR merged within this time and this many commits before a failure is `recent`.
constexpr Time recent_seconds = 7 * seconds_per_day;
constexpr Position recent_commits = 1000;

/// Adds one link per area, unless the PR already has one there or the list is full. Callers add
/// the closest relations first.
void add_links(std::vector<Link> &links, const Commit &commit,
               const std::vector<AreaTouch> &touches, Relation relation);

void merge_links(std::vector<Link> &links, const std::vector<Link> &more);

/// The areas whose pages list an incident for its links. A PR that merely shares a range with a
/// blamed commit, or with a machine's fault, is not reason enough.
std::vector<std::string> linked_areas(const Verdict &verdict);

/// Adds the PRs of `history` that were merged lately, as of `time`, in one of `areas`.
void add_recent_links(std::vector<Link> &links, const std::vector<AreaCommit> &history,
                      const std::vector<std::string> &areas, Time time);

/// Adds up to 10 of one area's open PRs. `pulls` are the most recently updated first, and those
/// that change the same function as a PR that is already linked are preferred.
void add_open_links(std::vector<Link> &links, const std::vector<AreaPull> &pulls);

} // namespace culprit
