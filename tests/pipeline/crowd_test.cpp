// Breaks of hundreds of tests, and builds that arrive faster than they are judged.
#include "storage/failure_lists.h"
#include "storage/failures.h"
#include "storage/records/records_json.h"
#include "tests/pipeline/lab.h"

#include <fmt/core.h>

#include <set>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Crowds : public Lab {
protected:
  Crowds() {
    for (const char *builder : {"a", "b"})
      run_tests(builder);
    culprit_ = land_key("laneBudget");
  }

  static std::vector<SampleTest> many(int count, const std::vector<SampleTest> &others = {}) {
    std::vector<SampleTest> tests = others;
    for (int n = 0; n < count; ++n)
      tests.push_back(keyed("laneBudget", fmt::format("Other/t{}.ll", n)));
    return tests;
  }

  std::vector<ListedFailure> listed(Id build, const FailureFilter &filter) {
    std::vector<ListedFailure> all;
    store_.read([&](Db &db) {
      list_build_failures(db, build, filter, [&](const ListedFailure &one) { all.push_back(one); });
    });
    return all;
  }

  std::string culprit_;
};

TEST_F(Crowds, AreOneIncidentThatCountsEveryTest) {
  run_tests("a", many(500));
  run_tests("b", many(450));
  EXPECT_EQ(only_incident().findings, 500);
  EXPECT_EQ(only_incident().builders.size(), 2U);
  ASSERT_THAT(commented(), ElementsAre(culprit_));
  EXPECT_THAT(comments()[0].body, HasSubstr("499 other tests"));
  EXPECT_EQ(listed(3, {.followers = false}).size(), 1U);
  EXPECT_EQ(store_.read([](Db &db) { return failures_of_build(db, 4).size(); }), 450U);

  land_revert(culprit_);
  run_tests("a");
  EXPECT_EQ(only_incident().state, IncidentState::Reverted);
}

TEST_F(Crowds, EveryFailureIsListedOnceWhateverThePageSize) {
  run_tests("a", many(450, {traceless()}));
  for (const int limit : {1, 7, 200, 201, 1000}) {
    std::multiset<std::string> tests;
    for (std::vector<ListedFailure> page = listed(3, {.limit = limit}); !page.empty();
         page = listed(3, {.after = page.back().cursor, .limit = limit}))
      for (const ListedFailure &one : page)
        tests.insert(decode<Failure>(one.json).test);
    EXPECT_EQ(tests.size(), 451U) << limit;
    EXPECT_EQ(std::set(tests.begin(), tests.end()).size(), 451U) << limit;
  }
  EXPECT_EQ(listed(3, {.text = "T44"}).size(), 11U);
}

TEST_F(Crowds, ASecondBreakInTheSameRangeIsJudgedAlone) {
  const std::string second = land_key("waveLimit");
  run_tests("a", many(500, {keyed("waveLimit")}));
  EXPECT_THAT(commented(), UnorderedElementsAre(culprit_, second));
}

TEST_F(Crowds, ALaterBreakOnTheRedBuilderHasItsOwnRange) {
  run_tests("a", many(500));
  const std::string good = tip_;
  const std::string second = land_key("waveLimit");
  run_tests("a", many(500, {keyed("waveLimit")}));
  EXPECT_THAT(commented(), UnorderedElementsAre(culprit_, second));
  EXPECT_EQ(incidents().back().verdict.good, good);
}

TEST_F(Crowds, AFailureThatACrowdHidesHasNotPassed) {
  run_tests("a", {traceless("Other/t7.ll")});
  const Id first = only_incident().id;
  land_bystander();
  run_tests("a", many(500));
  EXPECT_EQ(incidents().front().id, first);
  EXPECT_EQ(incidents().front().state, IncidentState::Open);
}

TEST_F(Crowds, TheLastFewMembersBlameNoBystander) {
  run_tests("a", many(500));
  land("llvm/lib/IR/Mend.cpp", "int g();");
  for (const char *builder : {"a", "a", "b"})
    run_tests(builder, many(2));
  EXPECT_THAT(commented(), ElementsAre(culprit_));
  EXPECT_EQ(comments().size(), 1U);
}

TEST_F(Crowds, APartialFixIsNeitherBlamedNorTakenForTheEnd) {
  run_tests("a", many(1000));
  for (const int left : {310, 10}) {
    land_bystander();
    for (const char *builder : {"a", "b", "a"})
      run_tests(builder, many(left));
    EXPECT_EQ(only_incident().state, IncidentState::Open);
    EXPECT_THAT(commented(), ElementsAre(culprit_));
    EXPECT_EQ(comments().size(), 1U);
  }
}

TEST_F(Crowds, WhatOutlivesTheRevertIsJudgedAlone) {
  run_tests("a", many(500));
  land_revert(culprit_);
  run_tests("a", many(1));
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit_));
  EXPECT_EQ(incidents().size(), 2U);
}

TEST_F(Crowds, FormerMembersAreJudgedAloneOnceItIsOver) {
  run_tests("a", many(500));
  land_bystander();
  run_tests("a");
  land_bystander();
  run_tests("a", many(25));
  EXPECT_EQ(listed(5, {.followers = false}).size(), 25U);
}

TEST_F(Crowds, AnotherBranchFoundsNone) {
  Build release = make_tests("b", many(500));
  release.branch = "release/1.x";
  submit(release);
  run_tests("a", many(25));
  EXPECT_EQ(listed(4, {.followers = false}).size(), 25U);
}

TEST_F(Crowds, TwoSymptomsInTheSameFoldersAreTwoCrowds) {
  const std::string second = land_key("waveLimit");
  std::vector<SampleTest> tests;
  tests.reserve(1610);
  for (int n = 0; n < 1610; ++n)
    tests.push_back(
        keyed(n < 110 ? "waveLimit" : "laneBudget", fmt::format("F{}/t{}.ll", n % 10, n)));
  run_tests("a", tests);
  EXPECT_THAT(commented(), UnorderedElementsAre(culprit_, second));
}

TEST_F(Crowds, ABacklogEndsAsIfEachBuildHadBeenJudgedAlone) {
  run_tests("a", many(40));
  run_tests("a", many(40));
  for (int n = 0; n < 30; ++n)
    pipeline_->accept(make_tests(n % 2 == 0 ? "a" : "b", many(40)));
  const std::string second = land_key("waveLimit");
  const Build news = make_tests("a", many(40, {keyed("waveLimit")}));
  pipeline_->accept(news);
  for (int n = 0; n < 3; ++n)
    pipeline_->accept(make_tests("b", many(40)));
  pipeline_->drain();

  EXPECT_EQ(pipeline_->status().backlog.pending, 0);
  const std::vector<BuilderShare> shares = incidents().front().builders;
  ASSERT_EQ(shares.size(), 2U);
  EXPECT_EQ(shares[0].failing_builds, 18);
  EXPECT_EQ(shares[1].failing_builds, 18);
  ASSERT_THAT(commented(), UnorderedElementsAre(culprit_, second));
  for (const Comment &comment : comments())
    EXPECT_EQ(comment.created_at == news.finished_at, comment.commit == second);
}

} // namespace
} // namespace culprit
