#include "server/pipeline/one_shot_remedies.h"

#include "server/pipeline/remedy_maker.h"

#include <map>

namespace culprit {
namespace {

/// From `first`, which is one of the first-parent ancestors of `last`, to `last`.
std::vector<Commit> load_line(const Repository &repository, const std::string &first,
                              const std::string &last) {
  std::vector<Commit> line = {repository.commit(last)};
  while (line.back().sha != first)
    line.push_back(repository.commit(repository.first_parent(line.back().sha).value()));
  std::ranges::reverse(line);
  for (Position position = 0; Commit &commit : line)
    commit.position = position++;
  return line;
}

/// A shallow clone may lack even the bad revision.
bool holds(const Repository &repository, const std::string &revision) try {
  return !repository.resolve(revision).empty();
} catch (const GitError &) {
  return false;
}

std::string blamed_by(const Verdict &verdict) {
  return verdict.cause == Cause::Regression && !verdict.suspects.empty()
             ? verdict.suspects.front().commit
             : "";
}

} // namespace

void add_remedies(Triage &triage, const BuildSetup &setup, const Repository &repository,
                  const std::string &path, const std::string &bad) {
  if (!holds(repository, bad))
    return;
  const std::string revision = repository.resolve(bad);
  RemedyMaker maker(path);
  const Recipe recipe = maker.recipe(setup, revision);
  std::map<std::string, RevertPlan> reverts;
  ChangedPaths paths;
  Verdict &overall = triage.overall;
  bool copied = false;
  for (size_t i = 0; i < triage.verdicts.size(); ++i) {
    Verdict &verdict = triage.verdicts[i];
    const std::string blamed = blamed_by(verdict);
    if (!blamed.empty() && !reverts.contains(blamed))
      reverts[blamed] =
          maker.plan_revert(repository, load_line(repository, blamed, revision), paths);
    maker.complete(verdict, triage.log.failures[i], revision, recipe,
                   blamed.empty() ? nullptr : &reverts[blamed]);
    // The verdict on the whole log is a copy of one of these.
    if (!copied && verdict.cause == overall.cause && verdict.confidence == overall.confidence &&
        blamed == blamed_by(overall)) {
      overall.advice = verdict.advice;
      overall.remedy = verdict.remedy;
      copied = true;
    }
  }
}

} // namespace culprit
