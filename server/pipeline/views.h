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

/// A negative limit means all.
std::vector<JudgedFailure> judged_failures(Db &db, const Build &build, std::int64_t limit = -1);
/// The first failure of each of the incident's first `limit` findings.
std::vector<JudgedFailure> judged_failures(Db &db, const Incident &incident, std::int64_t limit);

struct BuilderStanding {
  std::string builder;
  Standing standing = Standing::NotBuilt;
  std::optional<std::int64_t> number; ///< The build that shows it.
};

struct CommitView {
  std::optional<Commit> revert;
  std::vector<BuilderStanding> builders;
  std::vector<Incident> incidents; ///< Those with the commit in their range.
};

CommitView view_commit(Db &db, const Commit &commit);

} // namespace culprit
