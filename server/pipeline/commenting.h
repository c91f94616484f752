// commenting.h - The last stage: brings the queued comments up to date with their incidents.
#pragma once
#include "server/triage/comment_policy.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

struct CommentOptions {
  std::string dashboard_url; ///< Empty when the dashboard has no public address.
  CommentPolicy policy;
};

/// Records the comments, and with each what is to be posted.
void record_comments(Db &db, const CommentOptions &options);

/// The incident with this id, or the one that it has merged into.
std::optional<Incident> follow_incident(Db &db, Id id);

} // namespace culprit
