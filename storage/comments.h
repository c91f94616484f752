// comments.h - Queries on recorded comments. A commit has at most one.
#pragma once
#include "storage/records/comment.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

/// A saved comment keeps its `pr`, which only set_comment_pr() changes.
void save_comment(Db &db, const Comment &comment);
void set_comment_pr(Db &db, std::string_view commit, std::optional<int> pr);
std::optional<Comment> find_comment(Db &db, std::string_view commit);
struct CommentFilter {
  std::optional<CommentState> state;
  std::optional<Delivery> delivery;
  std::optional<std::int64_t> pr;
};
/// Newest first.
std::vector<Comment> list_comments(Db &db, Id below_id, int limit,
                                   const CommentFilter &filter = {});
/// The newest comment that was made for the incident, or for one that merged into it.
std::optional<Comment> comment_of_incident(Db &db, Id incident);

/// Whether the comment about the incident with this key is about to be decided again.
bool is_comment_queued(Db &db, std::string_view key);
/// The areas whose pages list the incident, which a pilot goes by.
std::vector<std::string> areas_of_incident(Db &db, Id incident);

} // namespace culprit
