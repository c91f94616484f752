#include "server/pipeline/commenting.h"

#include "server/pipeline/intake.h"
#include "server/triage/comment.h"
#include "server/triage/grouping.h"
#include "server/triage/track.h"
#include "storage/comments.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/queues.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

CommentFacts load_comment_facts(Db &db, const std::string &commit) {
  constexpr size_t most_subjects = 10;
  CommentFacts facts{.commit = commit, .existing = find_comment(db, commit), .now = lab_time(db)};
  for (const std::string &key : {blame_key(commit), suspicion_key(commit)})
    if (const std::optional<Id> id = find_incident(db, key); id && !facts.incident)
      if (std::optional<Incident> incident = load_incident(db, *id); incident->findings > 0)
        facts.incident = std::move(incident);
  if (facts.incident)
    for (const Finding &finding : findings_of_incident(db, facts.incident->id))
      if (facts.subjects.size() < most_subjects)
        if (const std::optional<StoredFailure> stored = load_failure(db, finding.first_failure))
          facts.subjects.push_back(subject_of(stored->failure));
  return facts;
}

} // namespace

void record_comments(Db &db, const CommentOptions &options) {
  for (const std::string &key : ready_comments(db)) {
    const std::string commit = commit_of_key(key).value();
    CommentFacts facts = load_comment_facts(db, commit);
    facts.dashboard_url = options.dashboard_url;
    if (const std::optional<Comment> comment = decide_comment(facts)) {
      if (!facts.existing || facts.existing->state != comment->state)
        spdlog::info("the comment on {} is now {}", short_sha(commit), to_string(comment->state));
      save_comment(db, *comment);
    }
    finish_comment(db, key);
  }
}

} // namespace culprit
