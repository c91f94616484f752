#include "server/triage/comment.h"

#include "server/triage/comment_body.h"

namespace culprit {
namespace {

std::optional<CommentState> wanted_state(const CommentFacts &facts) {
  const std::optional<Incident> &incident = facts.incident;
  const bool blamed = incident && incident->verdict.cause == Cause::Regression;
  if (!facts.existing) // Nobody needs to hear of a break that is already over.
    return blamed && incident->state == IncidentState::Open && incident->audible
               ? std::optional(CommentState::Blaming)
               : std::nullopt;
  const bool over =
      incident && incident->state != IncidentState::Open && incident->state != IncidentState::Quiet;
  if (blamed)
    return over ? CommentState::Resolved : CommentState::Blaming;
  // A fix that cannot be told from other commits lowers the odds a little, and that alone is no
  // reason to take back a comment about a commit that is still the likely cause.
  if (over && facts.existing->state != CommentState::Retracted)
    return CommentState::Resolved;
  // Odds that waver about the threshold would retract and revive a comment over and over.
  constexpr double still_likely = 0.75;
  if (incident && incident->verdict.confidence >= still_likely &&
      facts.existing->state != CommentState::Retracted)
    return CommentState::Blaming;
  return CommentState::Retracted;
}

} // namespace

std::optional<Comment> decide_comment(const CommentFacts &facts) {
  const std::optional<CommentState> state = wanted_state(facts);
  if (!state)
    return std::nullopt;
  // A retraction is the last word until the commit is blamed again. A mute holds all else.
  if (*state == CommentState::Retracted ? facts.existing->state == CommentState::Retracted
                                        : facts.incident->muted_until.has_value())
    return std::nullopt;
  Comment comment =
      facts.existing.value_or(Comment{.commit = facts.commit, .created_at = facts.now});
  if (*state != CommentState::Retracted) {
    comment.incident = facts.incident->id;
    comment.pr = facts.incident->verdict.suspects.front().pr;
  }
  comment.state = *state;
  comment.body = comment_body(comment, facts);
  if (facts.existing && comment.body == facts.existing->body &&
      comment.incident == facts.existing->incident)
    return std::nullopt;
  comment.updated_at = facts.now;
  return comment;
}

} // namespace culprit
