// comment.h - Should a commit have a comment, and what does it say?
#pragma once
#include "storage/records/comment.h"
#include "storage/records/incident.h"

namespace culprit {

struct CommentFacts {
  std::string commit;
  std::optional<Comment> existing;
  /// The incident that blames the commit, or else the one that has it as its likely suspect.
  std::optional<Incident> incident;
  /// Where the failures are now that the existing comment was about.
  std::optional<Incident> successor;
  std::vector<std::string> subjects; ///< The incident's first few failed tests or files.
  std::string dashboard_url;         ///< Empty when the dashboard has no public address.
  Time now = 0;
};

/// The comment to save, or nothing if there is to be none or it stays as it is.
std::optional<Comment> decide_comment(const CommentFacts &facts);

} // namespace culprit
