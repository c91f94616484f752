// clearing.h - Keeps the reply to another bot's blames on a PR in step with the verdicts.
#pragma once
#include "server/pipeline/commenting.h"
#include "storage/store.h"

namespace culprit {

/// Records the reply once every build that the PR is blamed for clears it, and revises it after.
void record_clearance(Store &store, int pr, const CommentOptions &options);

} // namespace culprit
