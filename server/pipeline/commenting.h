// commenting.h - The last stage: brings the queued comments up to date with their incidents.
#pragma once
#include "storage/sqlite.h"

namespace culprit {

struct CommentOptions {
  std::string dashboard_url; ///< Empty when the dashboard has no public address.
};

void record_comments(Db &db, const CommentOptions &options);

} // namespace culprit
