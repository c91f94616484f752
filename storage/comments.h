// comments.h - Queries on recorded comments. A commit has at most one.
#pragma once
#include "storage/records/comment.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

void save_comment(Db &db, const Comment &comment);
std::optional<Comment> find_comment(Db &db, std::string_view commit);
/// Newest first.
std::vector<Comment> list_comments(Db &db, Id below_id, int limit);
/// The newest comment that was made for the incident, or for one that merged into it.
std::optional<Comment> comment_of_incident(Db &db, Id incident);

} // namespace culprit
