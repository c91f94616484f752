// comment_body.h - The Markdown of a comment, and of the reply that tells of its retraction.
//
// What is not folded fits one screen, and every part has a bound, so that the whole stays under
// GitHub's limit. The text leaves out whatever changes with every build, so that it is edited only
// when there is news.
#pragma once
#include "server/triage/comment.h"

namespace culprit {

/// Uses the comment's commit, incident and state.
std::string comment_body(const Comment &comment, const CommentFacts &facts);

/// An edit notifies nobody, so a retraction also gets this reply.
std::string retraction_reply(const Comment &comment);

/// A link to an incident's page; empty if the dashboard has no public address.
std::string incident_link(std::string_view label, const std::string &dashboard_url, Id incident);

} // namespace culprit
