// remedies.h - Gathers, from git and the builders' logs, what a verdict's remedy is made from.
//
// One build can bring thousands of failures that share a step and a culprit, so a step's logs are
// read once, and a revert is tried once for each tip of the branch.
#pragma once
#include "server/pipeline/remedy_maker.h"
#include "storage/records/incident.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

class Remedies {
public:
  /// Reads no file and tries no revert.
  Remedies() = default;
  /// `path` is the repository's.
  explicit Remedies(std::string path) : path_(std::move(path)) {}

  /// Completes the verdict on a failure that was `seen`. `repository` may be null.
  void add(Verdict &verdict, const Failure &failure, Db &db, const Repository *repository,
           const Sighting &seen);

private:
  struct StepRecipe {
    Recipe recipe;
    std::string revision;
    std::string stamp; ///< Empty when no log that arrives later can change the recipe.
  };

  void follow_tip(Db &db);
  const StepRecipe &recipe_of(Db &db, const Sighting &seen);
  const RevertPlan &revert_of(Db &db, const Repository &repository, const std::string &sha);

  std::string path_;
  Commit tip_;
  std::optional<RemedyMaker> maker_;
  std::map<std::pair<Id, std::string>, StepRecipe> recipes_; ///< By build and step.
  std::map<std::string, RevertPlan> reverts_;                ///< By commit, on `tip_`.
  ChangedPaths changed_paths_;
};

} // namespace culprit
