// The bisection's decisions, on simulated failures.
#include "parsers/log_parser.h"
#include "server/bisect/paste.h"
#include "server/bisect/plan.h"
#include "server/bisect/reading.h"
#include "server/config/config.h"
#include "tests/support/simulated_search.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<double> prior_favouring(int point, int commits) {
  std::vector<double> weights(commits, 1);
  weights[point - 1] = 1e9;
  return prior_from_weights(weights);
}

Search with_results(Search search, const std::vector<std::pair<int, ProbeResult>> &results) {
  for (const auto &[point, result] : results)
    search.add(point, result);
  return search;
}

RC_GTEST_PROP(Bisect, ASteadyBreakIsFoundWhateverThePriorAndTheJobs, ()) {
  const int commits = *rc::gen::inRange(1, 200);
  const SimulatedFailure failure{*rc::gen::inRange(1, commits + 1)};
  const Search search{prior_favouring(*rc::gen::inRange(1, commits + 1), commits),
                      *rc::gen::arbitrary<bool>()};
  std::mt19937 random(1);
  RC_ASSERT(failure.is_answered_by(
      simulate(search, failure, random, *rc::gen::inRange<size_t>(1, 5)).answer));
}

RC_GTEST_PROP(Bisect, SkipsLeaveExactlyTheCommitsThatTheyHide, ()) {
  const int commits = *rc::gen::inRange(2, 60);
  SimulatedFailure failure{*rc::gen::inRange(1, commits + 1)};
  failure.skipped = *rc::gen::resize(
      std::min(commits / 2, 10),
      rc::gen::container<std::set<int>>(rc::gen::resize(100, rc::gen::inRange(1, commits))));
  int first = failure.culprit, last = failure.culprit;
  while (failure.skipped.contains(first - 1))
    --first;
  while (failure.skipped.contains(last))
    ++last;
  std::mt19937 random(1);
  const Search search{prior_favouring(*rc::gen::inRange(1, commits + 1), commits),
                      *rc::gen::arbitrary<bool>()};
  const Answer answer = simulate(search, failure, random).answer;
  RC_ASSERT(answer.kind == (first == last ? AnswerKind::Commit : AnswerKind::Skipped));
  RC_ASSERT(std::pair(answer.first, answer.last) == std::pair(first, last));
}

RC_GTEST_PROP(Bisect, ProbabilitiesAddUpAfterAnyResults, ()) {
  const int commits = *rc::gen::inRange(1, 40);
  Search search{even_prior(commits)};
  for (int left = *rc::gen::inRange(0, 3000); left > 0; left -= 100)
    search.runs[*rc::gen::inRange(0, commits + 1)] = {
        *rc::gen::inRange(0, 500), *rc::gen::inRange(0, 500), *rc::gen::inRange(0, 2)};
  const Posterior posterior = find_posterior(search);
  const std::vector<double> shares = commit_probabilities(search, posterior);
  RC_ASSERT(std::abs(std::accumulate(shares.begin(), shares.end(), posterior.none.probability) -
                     1) < 1e-9);
}

TEST(Bisect, IsRightOnFlakyFailures) {
  constexpr int trials = 150;
  std::mt19937 random(1);
  for (const auto &[before, after] : {std::pair(0.1, 1.0), {0, 0.35}, {0.25, 0.25}}) {
    int right = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const SimulatedFailure failure{1 + trial % 30, before, after};
      right += failure.is_answered_by(simulate({even_prior(30)}, failure, random).answer) ? 1 : 0;
    }
    EXPECT_GE(right, trials * 0.96) << before << " " << after;
  }
}

TEST(Bisect, ACommandThatAlwaysFailsOrNeverDoesBlamesNobody) {
  std::mt19937 random(1);
  for (const bool deterministic : {false, true})
    for (const int commits : {1, 2, 100})
      for (const double rate : {0.0, 1.0})
        for (const int favourite : {1, commits})
          EXPECT_EQ(simulate({prior_favouring(favourite, commits), deterministic}, {0, rate, rate},
                             random)
                        .answer.kind,
                    AnswerKind::NoCommit);
}

TEST(Bisect, ALogSavesRunsWhenRightAndCostsFewWhenWrong) {
  std::mt19937 random(1);
  const auto runs = [&](std::vector<double> prior) {
    return simulate({std::move(prior), true}, {300}, random).runs;
  };
  EXPECT_EQ(runs(prior_favouring(300, 512)), 2);
  EXPECT_EQ(runs(even_prior(512)), 9);
  EXPECT_LE(runs(prior_favouring(100, 512)), 11);
}

TEST(Bisect, ParallelProbesSpreadOut) {
  const Search search{even_prior(64), true};
  std::vector<int> running;
  while (running.size() < 3)
    running.push_back(next_probe(search, running).value());
  EXPECT_THAT(running, testing::UnorderedElementsAre(16, 32, 48));
  const Search later = with_results(search, {{32, ProbeResult::Bad}});
  EXPECT_TRUE(is_useless(later, 48));
  EXPECT_FALSE(is_useless(later, 16));
  EXPECT_EQ(runs_left(later), 5);
}

TEST(Bisect, ALongRunOfSkipsIsSteppedOver) {
  SimulatedFailure failure{900};
  for (int point = 200; point < 800; ++point)
    failure.skipped.insert(point);
  std::mt19937 random(1);
  const SimulatedSearch done = simulate({even_prior(1000), true}, failure, random);
  EXPECT_TRUE(failure.is_answered_by(done.answer));
  EXPECT_LT(done.runs, 25);

  for (int point = 0; point <= 1000; ++point)
    failure.skipped.insert(point);
  const SimulatedSearch hopeless = simulate({even_prior(1000)}, failure, random);
  EXPECT_EQ(hopeless.answer.kind, AnswerKind::Skipped);
  EXPECT_LT(hopeless.runs, 25);
}

TEST(Bisect, TrustedResultsCanContradictEachOther) {
  EXPECT_EQ(find_answer(with_results({even_prior(9), true},
                                     {{3, ProbeResult::Bad}, {6, ProbeResult::Good}}))
                .kind,
            AnswerKind::Contradiction);
}

TEST(Bisect, TellsTheLogsFailureFromOthers) {
  const std::string bare = "FAIL: LLVM :: a.ll (1 of 2)\n";
  const std::string check =
      "a.ll:3:10: error: CHECK: expected string not found in input\n; CHECK: ret\n         ^\n";
  const auto under_lit = [&](const std::string &output) {
    return bare +
           "******************** TEST 'LLVM :: a.ll' FAILED ********************\nExit Code: "
           "1\n\nCommand Output (stderr):\n--\n" +
           output + "--\n\n********************\n";
  };
  const std::string crash = "opt: A.cpp:9: void f(): Assertion `x' failed.\n";
  const struct {
    const char *name;
    std::string log, probe;
    bool otherwise;
  } cases[] = {
      {"the same", under_lit(check), under_lit(check), false},
      {"a log that only names the test", bare, under_lit(check), false},
      {"a probe that only names it", under_lit(check), bare, false},
      {"the test without lit", under_lit(check), check, false},
      {"a silent probe", under_lit(check), "", false},
      {"no failure in the log", "", bare, false},
      {"among others", bare, "FAIL: LLVM :: b.ll (2 of 2)\n" + bare, false},
      {"another test", bare, "FAIL: LLVM :: b.ll (2 of 2)\n", true},
      {"the test in another way", under_lit(check), under_lit(crash), true},
      {"a build break", under_lit(check), "A.cpp:1:2: error: expected ';'\n", true},
  };
  for (const auto &c : cases)
    EXPECT_EQ(failed_otherwise(parse_log(c.log).failures, parse_log(c.probe).failures), c.otherwise)
        << c.name;
}

TEST(BisectPlan, TheRunnerMustFirstShowTheFailure) {
  Situation now{.search = {even_prior(16)}, .places = 2, .left_today = 50, .left = 30};
  EXPECT_THAT(make_plan(now).start, ElementsAre(16, testing::Lt(16)));
  now.search.add(16, ProbeResult::Good);
  EXPECT_THAT(make_plan(now).start, ElementsAre(16));
  now.search.runs[16].passes = 3;
  EXPECT_EQ(make_plan(now).state, BisectionState::Failed);
  now.intermittent = true;
  EXPECT_THAT(make_plan(now).start, ElementsAre(16, 16));
}

TEST(BisectPlan, KeepsWithinItsLimits) {
  Situation now{.search = with_results({even_prior(16), true}, {{8, ProbeResult::Bad}}),
                .pending = {12},
                .places = 3,
                .left_today = 1,
                .left = 30};
  EXPECT_THAT(make_plan(now).start, ElementsAre(4));
  EXPECT_THAT(make_plan(now).cancel, ElementsAre(12));
  now.pending.clear();
  now.left_today = 0;
  EXPECT_THAT(make_plan(now).start, IsEmpty());
  EXPECT_THAT(make_plan(now).note, HasSubstr("spent"));
  now.left = 0;
  EXPECT_EQ(make_plan(now).state, BisectionState::Exhausted);
  now.needed = false;
  EXPECT_EQ(make_plan(now).state, BisectionState::Unneeded);
}

TEST(BisectPaste, ABuildBreakSkipsAndAMissingTestPasses) {
  Verdict verdict{.good = "aaa", .bad = "bbb", .range_size = 2};
  EXPECT_EQ(bisect_command(verdict), "culprit bisect --repo . --good aaa --bad bbb -- COMMAND");
  verdict.remedy.reproduce = "# A note\nninja -C build &&\nbuild/bin/llvm-lit -v a.ll";
  EXPECT_EQ(bisect_command(verdict),
            "culprit bisect --repo . --good aaa --bad bbb -- sh -c 'test -e a.ll || exit 0\n"
            "ninja -C build || exit 125\nbuild/bin/llvm-lit -v a.ll || case $? in 126 | 127) exit "
            "128 ;; *) exit 1 ;; esac'");
  verdict.remedy.reproduce = "build/bin/llvm-lit -v a.ll";
  EXPECT_TRUE(bisect_command(verdict).ends_with("-- COMMAND"));
  EXPECT_EQ(bisect_command({}), "");
}

TEST(BisectConfig, IsOffByDefaultAndRejectsHalfARunner) {
  EXPECT_THAT(default_config().bisect.runners, IsEmpty());
  const auto parse = [](const std::string &keys) {
    return parse_config("[bisect.runners.r]\n" + keys, "/etc/c/c.toml").bisect;
  };
  EXPECT_THAT(parse("for = ['*']\ncommand = ['bin/probe', 'a/b']").runners.at(0).command,
              ElementsAre("/etc/c/bin/probe", "a/b"));
  for (const char *keys : {"command = ['x']", "for = ['*']", "for = ['*']\nbuilder = 'b'",
                           "for = ['*']\nbuilder = 'b'\nscheduler = 's'\ncommand = ['x']"})
    EXPECT_THROW(parse(keys), std::runtime_error) << keys;

  const BisectSettings settings = parse("for = ['*']\nbuilder = 'b'\nscheduler = 'force'");
  EXPECT_TRUE(settings.is_probe({.builder = "b", .properties = R"({"scheduler":"force"})"}));
  EXPECT_FALSE(settings.is_probe({.builder = "b", .properties = R"({"scheduler":"main:llvm"})"}));
  EXPECT_FALSE(settings.is_probe({.builder = "c", .properties = R"({"scheduler":"force"})"}));
}

} // namespace
} // namespace culprit
