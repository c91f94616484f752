#include "server/pipeline/clearing.h"

#include "server/pipeline/views.h"
#include "server/triage/clearance.h"
#include "server/triage/posting.h"
#include "server/triage/track.h"
#include "storage/builds.h"
#include "storage/comments.h"
#include "storage/commits.h"
#include "storage/posts.h"

namespace culprit {
namespace {

struct Hearing {
  std::string commit; ///< Empty while none of the builds is known.
  std::vector<Accusation> accusations;
  Draft draft;
};

std::optional<Build> placed_build(Db &db, const Accusation &accusation) {
  const std::optional<Id> id = find_build(db, accusation.builder, accusation.number);
  return id && is_placed(db, *id) ? std::optional(load_build(db, *id)) : std::nullopt;
}

/// Empty as well if the build may have failures that are not known.
std::vector<ExplainedFailure> all_failures(Db &db, const Build &build) {
  if (std::ranges::any_of(build.steps, [](const Step &step) {
        return step.result == Result::Failure && step.truncated;
      }))
    return {};
  std::vector<ExplainedFailure> failures;
  for (JudgedFailure &judged : judged_failures(db, build)) {
    if (judged.stored.followers > 0) // The PR may have broken one of those.
      return {};
    failures.push_back(
        {subject_of(judged.stored.failure), std::move(judged.verdict), judged.incident});
  }
  return failures;
}

/// The commit that a title ties to the PR, or else the one that was built. GitHub is asked before
/// anything is posted.
std::string commit_of(Db &db, int pr, const Build &build) {
  const std::optional<Commit> built = find_commit(db, build.commit);
  const std::optional<Commit> named = find_commit_of_pr(db, pr);
  return named && !(built && built->pr == pr) ? named->sha : build.commit;
}

Hearing hear(Db &db, int pr, const CommentOptions &options) {
  const std::optional<Post> existing = find_clearance(db, pr);
  Hearing hearing{existing ? existing->commit : "", accusations_of(db, pr)};
  std::vector<std::string> builders, areas;
  for (Accusation &accusation : hearing.accusations) {
    const std::optional<Build> build = placed_build(db, accusation);
    if (!build) {
      accusation.defence.clear();
      continue;
    }
    if (hearing.commit.empty())
      hearing.commit = commit_of(db, pr, *build);
    const std::vector<ExplainedFailure> failures = all_failures(db, *build);
    // The first wording stays, since the counts in it grow with every build.
    if (std::string defence = defend(hearing.commit, failures, options.dashboard_url);
        defence.empty() || accusation.defence.empty())
      accusation.defence = std::move(defence);
    builders.push_back(build->builder);
    if (!failures.empty() && failures.front().incident)
      std::ranges::copy(areas_of_incident(db, *failures.front().incident),
                        std::back_inserter(areas));
    hearing.draft.built_at = std::max(hearing.draft.built_at, build->finished_at);
  }
  const std::optional<Comment> own = find_comment(db, hearing.commit);
  const bool cleared =
      !hearing.commit.empty() && (!own || own->state == CommentState::Retracted) &&
      std::ranges::none_of(hearing.accusations, &std::string::empty, &Accusation::defence);
  hearing.draft.wanted = cleared;
  hearing.draft.body = clearance_body(options.policy.reply_to, hearing.accusations, cleared);
  hearing.draft.delivery = first_delivery(options.policy, builders, areas);
  return hearing;
}

/// The reply to save, or nothing if there is to be none or it stays as it is.
std::optional<Post> revised_reply(Db &db, int pr, const Hearing &hearing) {
  const std::optional<Post> existing = find_clearance(db, pr);
  if (!existing && (!hearing.draft.wanted || find_post(db, hearing.commit, PostKind::Clearance)))
    return std::nullopt;
  Post reply =
      existing.value_or(Post{.kind = PostKind::Clearance, .commit = hearing.commit, .pr = pr});
  return revise(reply, hearing.draft) ? std::optional(reply) : std::nullopt;
}

} // namespace

void record_clearance(Store &store, int pr, const CommentOptions &options) {
  Hearing hearing;
  if (!store.read([&](Db &db) {
        hearing = hear(db, pr, options);
        return revised_reply(db, pr, hearing).has_value();
      }))
    return;
  store.write([&](Db &db) {
    for (const Accusation &accusation : hearing.accusations)
      save_defence(db, accusation);
    if (const std::optional<Post> reply = revised_reply(db, pr, hearing))
      save_post(db, *reply);
  });
}

} // namespace culprit
