#include "server/pipeline/witnesses.h"

#include "storage/builds.h"
#include "storage/failures.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

/// What the build's logs say of the test. Only steps that may run tests are read.
TestStanding standing_in(Db &db, Rosters &rosters, const Build &build, const std::string &test) {
  static const RE2 runs_tests("(?i)test|check|lit|annotate", RE2::Latin1);
  std::vector<TestStanding> standings;
  for (const Step &step : build.steps)
    if (step.finished_lit_runs > 0 || RE2::PartialMatch(step.name, runs_tests))
      standings.push_back(step.log_bytes > 0 ? rosters.standing(db, step.id, test)
                                             : TestStanding::Unknown);
  if (contains(standings, TestStanding::Passed))
    return TestStanding::Passed;
  return standings.empty() || contains(standings, TestStanding::Unknown) ? TestStanding::Unknown
                                                                         : TestStanding::NotRun;
}

/// Nothing when the build does not say. LLVM names a scheduler after the projects that it watches.
std::optional<bool> builds_project(const Build &build, const Clues &clues) {
  static const RE2 scheduler(R"re("scheduler":\[?"[^":]+:([\w,-]+)")re", RE2::Latin1);
  std::string projects;
  if (clues.projects.empty())
    return std::nullopt;
  if (!RE2::PartialMatch(build.properties, scheduler, &projects))
    return std::nullopt;
  const std::vector<std::string_view> built = split(projects, ",");
  return std::ranges::all_of(clues.projects,
                             [&](const std::string &project) { return contains(built, project); });
}

} // namespace

Witnesses find_witnesses(Db &db, Rosters &rosters, Profiles &profiles, const WitnessQuery &query) {
  const Clues &clues = query.clues;
  const std::string &test = clues.failure.test;
  const std::vector<std::string> runs_suite = builders_of_suite(db, test_suite(clues.failure));
  const std::vector<Id> also_failed =
      test.empty() ? std::vector<Id>() : builds_failing_test(db, test, query.from);
  const auto is_witness = [&](const Build &build) {
    if (contains(query.failing, build.builder) || contains(also_failed, build.id))
      return false;
    const TestStanding standing =
        test.empty() ? TestStanding::Unknown : standing_in(db, rosters, build, test);
    if (standing != TestStanding::Unknown)
      return standing == TestStanding::Passed;
    // A red build may have stopped before the test, and a backend's test needs that backend.
    if ((!test.empty() && !passed(build.result)) ||
        (!query.presume && clues.backends && !clues.backends->empty()))
      return false;
    return contains(runs_suite, build.builder) ||
           builds_project(build, clues).value_or(query.presume);
  };

  Witnesses witnesses;
  std::vector<BuilderProfile> passing, failing;
  for (const Id id : first_tested_builds(db, query.from, query.to)) {
    if (passing.size() >= query.limit)
      break;
    if (const Build build = load_build(db, id); is_witness(build)) {
      witnesses.builders.push_back(build.builder);
      passing.push_back(profiles.of(db, build));
    }
  }
  if (passing.empty())
    return witnesses;
  for (const std::string &name : query.failing)
    failing.push_back(profiles.of(db, load_build(db, newest_builds(db, name, 1).at(0))));
  witnesses.configuration = telling_configuration(failing, passing);
  return witnesses;
}

} // namespace culprit
