// sample_lab.h - A day in an invented lab, for `culprit demo`.
//
// The commits, PR numbers, builders and logs are made up. Nothing here says what the verdicts are:
// the history and the builds go through the same pipeline as a real lab's.
#pragma once
#include "server/git/repository_writer.h"
#include "storage/records/build.h"

#include <functional>

namespace culprit {

/// Plays a day that ends shortly before `now`: commits land in the empty `repository`, and
/// between them `report` is given each build that finishes.
void play_sample_lab(RepositoryWriter &repository, Time now,
                     const std::function<void(const Build &)> &report);

} // namespace culprit
