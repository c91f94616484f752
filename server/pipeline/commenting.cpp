#include "server/pipeline/commenting.h"

#include "server/pipeline/intake.h"
#include "server/triage/comment_body.h"
#include "server/triage/grouping.h"
#include "server/triage/posting.h"
#include "server/triage/track.h"
#include "storage/builds.h"
#include "storage/comments.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/posts.h"
#include "storage/queues.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

/// Silent builders neither cause a comment nor appear in one that others have caused.
void leave_out_silent_builders(Db &db, Incident &incident, const CommentPolicy &policy) {
  std::vector<BuilderShare> heard;
  for (const BuilderShare &share : incident.builders)
    if (!is_silent(policy, share, find_builder(db, share.name).value_or(Builder()).tags))
      heard.push_back(share);
  if (heard.empty())
    incident.audible = false;
  else
    incident.builders = std::move(heard);
}

CommentFacts load_comment_facts(Db &db, const std::string &commit, const CommentOptions &options) {
  constexpr size_t most_subjects = 50;
  CommentFacts facts{.commit = commit,
                     .existing = find_comment(db, commit),
                     .dashboard_url = options.dashboard_url,
                     .now = lab_time(db)};
  for (const std::string &key : {blame_key(commit), suspicion_key(commit)})
    if (const std::optional<Id> id = find_incident(db, key); id && !facts.incident)
      if (std::optional<Incident> incident = load_incident(db, *id); incident->findings > 0)
        facts.incident = std::move(incident);
  const bool blamed = facts.incident && facts.incident->verdict.cause == Cause::Regression;
  if (facts.existing && !blamed)
    facts.successor = follow_incident(db, facts.existing->incident);
  if (!facts.incident || (!facts.existing && !blamed))
    return facts;
  leave_out_silent_builders(db, *facts.incident, options.policy);
  for (const Finding &finding : findings_of_incident(db, facts.incident->id))
    if (facts.subjects.size() < most_subjects)
      if (const std::optional<StoredFailure> stored = load_failure(db, finding.first_failure))
        facts.subjects.push_back(subject_of(stored->failure));
  std::ranges::sort(facts.subjects);
  return facts;
}

Draft draft_of(Db &db, const Comment &comment, const CommentFacts &facts,
               const CommentPolicy &policy) {
  if (comment.state != CommentState::Blaming || !facts.incident || !facts.incident->audible)
    return {comment.body};
  std::vector<std::string> builders;
  for (const BuilderShare &share : facts.incident->builders)
    builders.push_back(share.name);
  return {comment.body, true, facts.incident->last_seen,
          first_delivery(policy, builders, areas_of_incident(db, facts.incident->id))};
}

/// Only those who may have seen the blame are told of its retraction.
void record_reply(Db &db, const Comment &comment, const Post &post, const CommentPolicy &policy) {
  const bool retracted = comment.state == CommentState::Retracted;
  const std::optional<Post> existing = find_post(db, comment.commit, PostKind::Retraction);
  const bool seen = post.delivery == Delivery::Posted || post.unsure;
  if (!existing && (!retracted || !seen))
    return;
  Post reply = existing.value_or(Post{.kind = PostKind::Retraction,
                                      .commit = post.commit,
                                      .pr = post.pr,
                                      .verified = true,
                                      .on_commit = post.on_commit});
  if (revise(reply, {retraction_reply(comment), retracted, comment.updated_at,
                     policy.post ? Delivery::Queued : Delivery::Recorded}))
    save_post(db, reply);
}

void record_comment(Db &db, const std::string &commit, const CommentOptions &options) {
  const CommentFacts facts = load_comment_facts(db, commit, options);
  const std::optional<Comment> changed = decide_comment(facts);
  if (changed) {
    if (!facts.existing || facts.existing->state != changed->state)
      spdlog::info("the comment on {} is now {}", short_sha(commit), to_string(changed->state));
    save_comment(db, *changed);
  } else if (!facts.existing) {
    return;
  }
  // The same text may now be covered by the pilot.
  const Comment &comment = changed ? *changed : *facts.existing;
  Post post = find_post(db, commit, PostKind::Comment)
                  .value_or(Post{
                      .commit = commit, .pr = comment.pr, .on_commit = options.policy.on_commit});
  if (!revise(post, draft_of(db, comment, facts, options.policy)))
    return;
  save_post(db, post);
  record_reply(db, comment, post, options.policy);
}

} // namespace

void record_comments(Db &db, const CommentOptions &options) {
  for (const std::string &key : ready_comments(db)) {
    record_comment(db, commit_of_key(key).value(), options);
    finish_comment(db, key);
  }
}

std::optional<Incident> follow_incident(Db &db, Id id) {
  const std::optional<Incident> incident = load_incident(db, id);
  return incident && incident->merged_into ? load_incident(db, *incident->merged_into) : incident;
}

} // namespace culprit
