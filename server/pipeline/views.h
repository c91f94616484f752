// views.h - Answers that put stored facts together, for the API.
#pragma once
#include "server/triage/standing.h"
#include "storage/sqlite.h"

namespace culprit {

struct JudgedFailure {
  StoredFailure stored;
  std::optional<Id> incident;
  Verdict verdict;
};

/// That of its finding. One that has none gets the reason from its build's `placement`.
Verdict verdict_on(Db &db, const Failure &failure, std::optional<Id> finding, Placement placement);
/// Without the followers of crowds.
std::vector<JudgedFailure> judged_failures(Db &db, const Build &build);

struct BuilderStanding {
  std::string builder;
  Standing standing = Standing::NotBuilt;
  std::optional<std::int64_t> number; ///< The build that shows it.
};

struct CommitView {
  std::optional<Commit> revert;
  std::vector<BuilderStanding> builders;
  std::vector<Id> incidents; ///< Those with the commit in their range.
};

CommitView view_commit(Db &db, const Commit &commit);

} // namespace culprit
