// remedy_maker.h - The reading of git that the daemon's remedies and one-shot triage's share.
#pragma once
#include "server/git/revert_stack.h"
#include "server/triage/reproduce.h"
#include "server/triage/revert_remedy.h"
#include "storage/records/verdict.h"

namespace culprit {

class RemedyMaker {
public:
  /// `path` is the repository's, or empty if there is none.
  explicit RemedyMaker(const std::string &path) : snapshots_(path) {}

  Recipe recipe(const BuildSetup &setup, const std::string &revision);

  /// `line` is the blamed commit and all that follow it, oldest first and with their positions.
  RevertPlan plan_revert(const Repository &repository, const std::vector<Commit> &line,
                         ChangedPaths &paths);

  /// Adds the commands and the advice for a failure at `revision`. `revert` is null unless a commit
  /// is blamed.
  void complete(Verdict &verdict, const Failure &failure, const std::string &revision,
                const Recipe &recipe, const RevertPlan *revert);

private:
  HasPath paths_at(const std::string &revision);

  Snapshots snapshots_;
};

} // namespace culprit
