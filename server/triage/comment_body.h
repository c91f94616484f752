// comment_body.h - The Markdown of a comment.
//
// Text from logs, commits and builders appears only inside code spans and fences, where GitHub
// neither renders markup nor notifies anyone. The text leaves out whatever changes with every
// build, so that it is edited only when there is news.
#pragma once
#include "server/triage/comment.h"

namespace culprit {

/// Uses the comment's commit, incident and state.
std::string comment_body(const Comment &comment, const CommentFacts &facts);

} // namespace culprit
