#include "server/pipeline/remedies.h"

#include "server/pipeline/stored_setup.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/configure_logs.h"

namespace culprit {
namespace {

constexpr size_t most_cached = 1000;
constexpr size_t most_changed_paths = 200'000;
/// A commit that is this far behind the tip is fixed forward rather than reverted.
constexpr Position longest_line = 20'000;

} // namespace

void Remedies::follow_tip(Db &db) {
  Commit tip = newest_commit(db).value_or(Commit());
  if (maker_ && tip.sha == tip_.sha)
    return;
  tip_ = std::move(tip);
  maker_.emplace(path_); // An old handle keeps deleted packs open.
  reverts_.clear();
  size_t paths = 0;
  for (const auto &[commit, changed] : changed_paths_)
    paths += 1 + changed.size();
  if (paths > most_changed_paths)
    changed_paths_.clear();
}

const Remedies::StepRecipe &Remedies::recipe_of(Db &db, const Sighting &seen) {
  const std::pair key(seen.build, seen.step);
  if (const auto found = recipes_.find(key);
      found != recipes_.end() &&
      (found->second.stamp.empty() || found->second.stamp == log_stamp(db, seen.build)))
    return found->second;
  if (recipes_.size() >= most_cached)
    recipes_.erase(recipes_.begin());
  const Build build = load_build(db, seen.build);
  const StoredSetup stored = load_setup(db, build, seen.step);
  return recipes_[key] = {maker_->recipe(stored.setup, build.commit), build.commit,
                          stored.own ? "" : log_stamp(db, seen.build)};
}

const RevertPlan &Remedies::revert_of(Db &db, const Repository &repository,
                                      const std::string &sha) {
  if (const auto found = reverts_.find(sha); found != reverts_.end())
    return found->second;
  if (reverts_.size() >= most_cached)
    reverts_.clear();
  RevertPlan plan;
  if (const std::optional<Commit> commit = find_commit(db, sha))
    plan = tip_.position - commit->position > longest_line
               ? RevertPlan{.check = RevertCheck::Tangled, .tip = tip_.sha}
               : maker_->plan_revert(repository,
                                     commits_between(db, commit->position - 1, tip_.position),
                                     changed_paths_);
  return reverts_[sha] = std::move(plan);
}

void Remedies::add(Verdict &verdict, const Failure &failure, Db &db, const Repository *repository,
                   const Sighting &seen) {
  follow_tip(db);
  const bool blames = repository && !path_.empty() && verdict.cause == Cause::Regression &&
                      !verdict.suspects.empty();
  const StepRecipe &step = recipe_of(db, seen);
  maker_->complete(verdict, failure, step.revision, step.recipe,
                   blames ? &revert_of(db, *repository, verdict.suspects.front().commit) : nullptr);
}

} // namespace culprit
