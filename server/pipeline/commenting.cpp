#include "server/pipeline/commenting.h"

#include "server/pipeline/intake.h"
#include "server/triage/comment_body.h"
#include "server/triage/grouping.h"
#include "server/triage/posting.h"
#include "server/triage/track.h"
#include "storage/builds.h"
#include "storage/comments.h"
#include "storage/commits.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/health.h"
#include "storage/incidents.h"
#include "storage/posts.h"
#include "storage/queues.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

bool is_silent_builder(Db &db, const BuilderShare &share, const CommentPolicy &policy) {
  return is_silent(policy, share, find_builder(db, share.name).value_or(Builder()).tags);
}

void leave_out_silent_witnesses(Db &db, Incident &incident, const CommentPolicy &policy) {
  std::erase_if(incident.passing, [&](const std::string &name) {
    const std::vector<Id> newest = newest_builds(db, name, 1);
    const std::string url = newest.empty() ? "" : load_build(db, newest.front()).url;
    return is_silent_builder(db, {.name = name, .url = url}, policy);
  });
}

/// Makes the incident what it would be with only these of its findings.
void narrow(Db &db, Incident &incident, const std::vector<Finding> &all,
            const std::vector<Finding> &kept) {
  const IncidentState state = incident.state;
  summarize(incident, kept, lab_time(db));
  if (const Finding &lead = lead_finding(kept); lead.id != lead_finding(all).id) {
    incident.verdict = load_verdict(db, lead.id);
    if (std::optional<StoredFailure> stored = load_failure(db, lead.first_failure))
      incident.failure = std::move(stored->failure);
    incident.passing.clear(); // What they passed is the other failure.
    incident.configuration.clear();
  }
  for (const Finding &finding : kept)
    if (incident.state != state && finding.state == incident.state) {
      incident.revert = find_commit(db, finding.revert);
      if (!finding.fix.empty())
        incident.fix = find_commit(db, finding.fix);
    }
}

/// Silent builders neither cause a comment nor appear in one that others have caused. So what only
/// they show is left out, and it neither keeps the incident open nor makes it recent.
void leave_out_silent_builders(Db &db, Incident &incident, std::vector<Finding> &findings,
                               const CommentPolicy &policy) {
  leave_out_silent_witnesses(db, incident, policy);
  std::vector<BuilderShare> heard;
  std::vector<std::string> names;
  for (const BuilderShare &share : incident.builders)
    if (!is_silent_builder(db, share, policy)) {
      heard.push_back(share);
      names.push_back(share.name);
    }
  if (heard.size() == incident.builders.size())
    return;
  std::vector<Finding> kept;
  for (const auto &[id, last_seen] : findings_shown_by(db, incident.id, names))
    kept.emplace_back(load_finding(db, id)).last_seen = last_seen;
  if (kept.empty()) {
    incident.audible = false;
    return;
  }
  narrow(db, incident, findings, kept);
  incident.builders = std::move(heard);
  findings = std::move(kept);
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
  std::vector<Finding> findings = findings_of_incident(db, facts.incident->id);
  leave_out_silent_builders(db, *facts.incident, findings, options.policy);
  for (const Finding &finding : findings)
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

/// Only those who may have seen the blame are told of its retraction. While posting is off, the
/// reply waits with the edit.
void record_reply(Db &db, const Comment &comment, const Post &post) {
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
  if (revise(reply, {retraction_reply(comment), retracted, comment.updated_at, Delivery::Queued}))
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
  record_reply(db, comment, post);
}

} // namespace

void record_comments(Db &db, const CommentOptions &options) {
  for (const std::string &key : ready_comments(db)) {
    const std::string commit = commit_of_key(key).value();
    record_comment(db, commit, options);
    note_blame_fate(db, commit);
    finish_comment(db, key);
  }
}

std::optional<Incident> follow_incident(Db &db, Id id) {
  const std::optional<Incident> incident = load_incident(db, id);
  return incident && incident->merged_into ? load_incident(db, *incident->merged_into) : incident;
}

} // namespace culprit
