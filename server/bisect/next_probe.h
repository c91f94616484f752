// next_probe.h - Which commit should be probed next?
//
// The one whose result is expected to tell the most. Probes that are still running count by the
// results that they may bring, so parallel probes spread out, or repeat where a result is noisy.
#pragma once
#include "server/bisect/search.h"

namespace culprit {

/// Nothing if no probe could add to those that are `running`.
std::optional<int> next_probe(const Search &search, const std::vector<int> &running = {});

/// Whether results that came in meanwhile have left a probe of `point` next to nothing to tell.
bool is_useless(const Search &search, int point);

/// About how many more probes an answer takes, one at a time: the median of a few simulated
/// endings. Nothing if that is in the hundreds.
std::optional<int> runs_left(const Search &search);

} // namespace culprit
