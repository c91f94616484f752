#include "server/pipeline/remedy_maker.h"

#include "parsers/text/mask.h"
#include "server/triage/advice.h"
#include "server/triage/paths.h"
#include "server/triage/reverts.h"
#include "server/triage/test_location.h"

namespace culprit {

HasPath RemedyMaker::paths_at(const std::string &revision) {
  return [this, revision](const std::string &path) {
    return snapshots_.find(revision, path).value_or(FileVersion()).exists();
  };
}

Recipe RemedyMaker::recipe(const BuildSetup &setup, const std::string &revision) {
  return make_recipe(setup, paths_at(revision));
}

RevertPlan RemedyMaker::plan_revert(const Repository &repository, const std::vector<Commit> &line,
                                    ChangedPaths &paths) {
  RevertPlan plan{.tip = line.back().sha};
  if (const Fate fate = find_fate(line.front(), line); fate.revert) {
    plan.check = RevertCheck::Reverted;
    plan.reverted_by = *fate.revert;
    return plan;
  }
  std::vector<std::string> hashes;
  hashes.reserve(line.size());
  for (const Commit &commit : line)
    hashes.push_back(commit.sha);
  const RevertStack stack = find_revert_stack(repository, snapshots_, hashes, paths);
  plan.check = stack.check;
  for (const size_t index : stack.commits) {
    plan.commits.push_back(line[index]);
    plan.has_merge |= snapshots_.is_merge(hashes[index]);
  }
  return plan;
}

void RemedyMaker::complete(Verdict &verdict, const Failure &failure, const std::string &revision,
                           const Recipe &recipe, const RevertPlan *revert) {
  constexpr size_t largest_test = 64 << 20;
  const HasPath has_path = paths_at(revision);
  const std::string test = locate_test(failure, has_path);
  verdict.remedy = {.reproduce = reproduce_command(failure, test, recipe)};
  if (revert)
    describe_revert(*revert, verdict.remedy);

  std::string text;
  CheckFile checks;
  if (may_need_new_checks(failure, verdict.cause)) {
    // The checks may be in a file of their own, or in one that the test wrote.
    const std::string &file = failure.checks.front().file;
    const bool in_test = !test.empty() && base_name(test) == base_name(normalize_path(file));
    const std::optional<std::string> path = in_test ? test : find_in_repository(file, has_path);
    if (path)
      text = snapshots_.read_file(revision, *path, largest_test).value_or("");
    checks = {path.value_or(parsing::portable_path(file)), text};
    verdict.remedy.update = update_command(checks, has_path);
  }
  verdict.advice = advise(failure, verdict, checks);
}

} // namespace culprit
