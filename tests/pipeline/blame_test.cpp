// Who gets blamed, and above all who does not.
#include "tests/pipeline/lab.h"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Blame = Lab;

TEST_F(Blame, StrongEvidencePicksOneOfABatchAfterOneBuild) {
  run_tests("slow");
  land_bystander();
  const std::string culprit = land_key("laneBudget");
  land_bystander();
  land_bystander();
  run_tests("slow", {keyed("laneBudget")});
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_EQ(only_incident().verdict.range_size, 4);
  EXPECT_EQ(comments().at(0).created_at, time_);
}

TEST_F(Blame, WithoutEvidenceWaitsForASecondFailingBuild) {
  run_tests("fast");
  const std::string culprit = land_bystander();
  run_tests("fast", {traceless()});
  const Incident undecided = only_incident();
  EXPECT_EQ(undecided.verdict.cause, Cause::Unknown);
  EXPECT_THAT(comments(), IsEmpty());
  land_bystander();
  run_tests("fast", {traceless()});
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_EQ(only_incident().id, undecided.id);
}

TEST_F(Blame, NobodyAmongEqualsUntilAnotherBuilderNarrowsTheRange) {
  run_tests("a");
  land_bystander();
  run_tests("b");
  const std::string culprit = land_bystander();
  for (int i = 0; i < 3; ++i)
    run_tests("a", {traceless()});
  EXPECT_THAT(comments(), IsEmpty()); // The pass on b counts only once b is known to show it.
  land_bystander();
  run_tests("b", {traceless()});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Blame, ANewBreakOnARedBuilderHasItsOwnRange) {
  run_tests("b");
  const std::string first = land_key("laneBudget");
  land_bystander();
  run_tests("b", {keyed("laneBudget")});
  const std::string second = land_bystander();
  run_tests("b", {keyed("laneBudget"), traceless()});
  run_tests("b", {keyed("laneBudget"), traceless()});
  EXPECT_THAT(commented(), UnorderedElementsAre(first, second));
  EXPECT_EQ(incidents().at(1).verdict.range_size, 1);
}

TEST_F(Blame, ARedBuildThatDidNotRunTheTestIsNoPass) {
  const std::string whole = lit_log({keyed("laneBudget")});
  const std::vector<Step> hiding[] = {
      {make_step("compile", Result::Failure, compile_error_log("llvm/lib/IR/X.cpp", "oops"))},
      {make_step("test", Result::Failure, whole.substr(0, whole.find("Failed Tests")))},
      {make_step("test", Result::Failure, lit_log({keyed("laneBudget", "Other/b.ll")}))},
      {make_step("test", Result::Retry)},
      {make_step("test", Result::Cancelled)},
      {make_step("test", Result::Skipped), make_step("upload", Result::Success)},
  };
  for (int n = 0; const std::vector<Step> &steps : hiding) {
    const std::string builder = "b" + std::to_string(n++);
    run_tests(builder);
    land_bystander();
    submit(make_build(builder, steps));
    const std::string newest = land_bystander();
    for (int i = 0; i < 3; ++i)
      run_tests(builder, {missing_line_failure("Other/b.ll", "call " + builder)});
    EXPECT_THAT(commented(), testing::Not(testing::Contains(newest))) << builder;
    EXPECT_EQ(incidents().back().verdict.range_size, 2) << builder;
    land_bystander();
    run_tests(builder);
  }
}

TEST_F(Blame, NobodyWithNoEarlierPass) {
  land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  run_tests("b", {keyed("laneBudget")});
  EXPECT_EQ(only_incident().verdict.cause, Cause::Unknown);
  EXPECT_THAT(only_incident().verdict.suspects, testing::Not(IsEmpty()));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, GoesByRevisionWhateverTheOrderOfArrival) {
  const Build old_pass = make_tests("b");
  land_bystander();
  const Build last_pass = make_tests("b");
  const std::string culprit = land_bystander();
  const Build first_failure = make_tests("b", {traceless()});
  land_bystander();
  for (const Build &build : {make_tests("b", {traceless()}), old_pass, first_failure, last_pass})
    submit(build);
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_EQ(only_incident().state, IncidentState::Open);
}

TEST_F(Blame, NobodyByEliminationOrWhenTheSameCommitPassed) {
  run_tests("docs");
  land("llvm/docs/A.rst", "Words.");
  run_tests("same");
  for (int i = 0; i < 8; ++i) {
    run_tests("docs", {traceless()});
    run_tests("same", {traceless("Other/c.ll")});
    land_bystander();
  }
  EXPECT_THAT(comments(), IsEmpty());
  for (const Incident &incident : incidents())
    EXPECT_EQ(incident.verdict.cause, Cause::Unrelated);
}

TEST_F(Blame, NobodyForAKnownFlakeThatStrikesTwice) {
  for (const char outcome : std::string_view("ppFppppFpppFFppFFF")) {
    land_bystander();
    run_tests("b", outcome == 'F' ? std::vector{traceless()} : std::vector<SampleTest>());
  }
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(incidents().front().verdict.cause, Cause::Flaky);
}

TEST_F(Blame, AFlakyTestThatFailsInANewWayIsANewFailure) {
  for (const bool fails : {false, true, false, true, false}) {
    land_bystander();
    run_tests("b", fails ? std::vector{traceless()} : std::vector<SampleTest>());
  }
  const std::string culprit = land_key("laneBudget");
  run_tests("b", {keyed("laneBudget", "Other/b.ll")});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Blame, ARaceThatHitsAnotherTestEachTimeIsOneFlake) {
  for (const char *test : {"a.test", "b.test", "c.test"}) {
    run_tests("tsan");
    land_bystander("clang-tools-extra/clangd");
    run_tests("tsan", {silent_race(test)});
    land_bystander();
  }
  EXPECT_EQ(only_incident().verdict.cause, Cause::Flaky);
  EXPECT_EQ(only_incident().findings, 3);
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, OneWorkersFailureIsTheWorkers) {
  for (const char step : std::string_view("abAAAbAbA")) { // Capitals fail.
    land_bystander();
    Build build =
        make_tests("b", step == 'A' ? std::vector{traceless()} : std::vector<SampleTest>());
    build.worker = step == 'b' ? "sound" : "stale";
    submit(build);
  }
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(only_incident().verdict.cause, Cause::Infra);
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("`stale`"));
}

TEST_F(Blame, NobodyWhenAnOutsideCheckoutMovedToo) {
  for (int i = 0; i < 4; ++i) {
    land_bystander();
    Build build = make_tests("b", i > 0 ? std::vector{traceless()} : std::vector<SampleTest>());
    build.checkouts = {std::string(40, i > 0 ? 'b' : 'a')}; // The test suite's `got_revision`.
    submit(build);
  }
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("Another repository"));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NobodyWhenTheBuilderOnlyNowRunsTheTest) {
  run_tests("b", {{"LLVM :: Other/b.ll", "UNSUPPORTED"}});
  for (int i = 0; i < 4; ++i) {
    land_bystander();
    run_tests("b", {traceless()});
  }
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("did not run the test"));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, TheCommitThatAddsAFailingTest) {
  run_tests("b");
  const std::string culprit = land("llvm/test/Other/new.ll", "; CHECK: ret");
  land_bystander();
  run_tests("b", {traceless("Other/new.ll")});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Blame, NotABystanderThatAddedACaseBelowTheFailingCheck) {
  const std::string test = std::string(500, '\n') + "; CHECK: ret\n";
  land("llvm/test/Other/b.ll", test);
  run_tests("b");
  land("llvm/test/Other/b.ll", test + "; CHECK: nop\n");
  land_bystander();
  for (int i = 0; i < 3; ++i)
    run_tests("b", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NotABystanderInTheFileWhereAnOldNameBecameUnknown) {
  const std::string source = "llvm/lib/IR/A.cpp";
  land(source, "void f() {\n  use(nullopt);\n}\n");
  run_tests("b");
  land(source, "void f() {\n  use(nullopt);\n  more();\n}\n");
  land("llvm/include/llvm/IR/A.h", "int g();\n");
  for (int i = 0; i < 3; ++i)
    submit(make_build(
        "b", {make_step("compile", Result::Failure,
                        source + ":2:7: error: use of undeclared identifier 'nullopt'\n")}));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NotABystanderInTheFileThatTheTestIsNamedAfter) {
  run_tests("b");
  land_bystander("llvm/lib/Support");
  land("llvm/lib/Analysis/ValueTracking.cpp", "int f();");
  for (int i = 0; i < 3; ++i)
    run_tests("b", {traceless("Analysis/ValueTracking/a.ll")});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NotABystanderThatTouchedOneOfManyBrokenTests) {
  run_tests("b");
  land_bystander();
  land("llvm/test/Other/new0.ll", "; CHECK: ret");
  land_bystander();
  std::vector<SampleTest> broken(20);
  for (int n = 0; SampleTest &test : broken)
    test = traceless("Other/new" + std::to_string(n++) + ".ll");
  run_tests("b", broken);
  run_tests("b", broken);
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(only_incident().findings, 20);
}

TEST_F(Blame, NobodyForMachineFaultsOrMissingLogs) {
  const std::vector<Step> faults[] = {{make_step("compile", Result::Failure, full_disk_log())},
                                      {make_step("compile", Result::Retry)},
                                      {make_step("compile", Result::Failure)}};
  for (const char *builder : {"a0", "a1", "a2", "b0", "b1", "b2"})
    run_tests(builder);
  land("llvm/lib/Support/Path.cpp", "int f();");
  for (int round = 0; round < 5; ++round)
    for (const char *builder : {"a0", "a1", "a2", "b0", "b1", "b2"})
      submit(make_build(builder, faults[builder[1] - '0']));
  EXPECT_THAT(comments(), IsEmpty());
  // Each machine has its own fault; the steps without logs cannot be told apart.
  const std::vector<Incident> all = incidents();
  EXPECT_EQ(
      std::ranges::count(all, Cause::Infra, [](const Incident &i) { return i.verdict.cause; }), 4);
}

TEST_F(Blame, NotACommitThatWasRevertedInsideTheRange) {
  run_tests("b");
  const std::string reverted = land_key("laneBudget");
  land_revert(reverted);
  const std::string reland = land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  EXPECT_THAT(commented(), ElementsAre(reland));
}

TEST_F(Blame, ARevertOfARevertIsAReland) {
  run_tests("b");
  const std::string revert = land_revert(land_key("laneBudget"));
  const std::string reland = land("llvm/lib/IR/Again.cpp", "print(\"laneBudget\");",
                                  "Reapply \"Change\"", "This reverts commit " + revert + ".");
  land_bystander();
  run_tests("b", {keyed("laneBudget")});
  EXPECT_THAT(commented(), ElementsAre(reland));
}

TEST_F(Blame, NotTheOnlyOtherCommitJustBecauseARevertDidNotHelp) {
  run_tests("b");
  const std::string reverted = land_bystander();
  land_bystander();
  run_tests("b", {traceless()});
  land_revert(reverted);
  for (int i = 0; i < 5; ++i)
    run_tests("b", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NotABystanderBesideAChangeToTheTestsConfig) {
  run_tests("b");
  land("llvm/test/Other/lit.local.cfg", "config.x = 1");
  land_bystander();
  for (int i = 0; i < 8; ++i)
    run_tests("b", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NobodyForAnOutageThatHitsEveryBuilder) {
  for (const Result result : {Result::Success, Result::Failure, Result::Failure}) {
    land_bystander();
    for (const char *builder : {"a", "b", "c"})
      submit(make_build(builder, {make_step("prepare", result, "toomanyrequests: try later\n")}));
  }
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NobodyWhenAnotherBuilderHasLongFailedSo) {
  for (int i = 0; i < 12; ++i) {
    land_bystander();
    run_tests("red", {traceless()});
    run_tests("b", i > 8 ? std::vector{traceless()} : std::vector<SampleTest>());
  }
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, NotWhoeverEditsOrMovesATestThatIsAlreadyRed) {
  run_tests("b");
  land_bystander();
  land_bystander();
  run_tests("b", {traceless()});
  land("llvm/test/Other/b.ll", "; CHECK: another attempt");
  for (int i = 0; i < 3; ++i)
    run_tests("b", {missing_line_failure("Other/b.ll", "another attempt")});
  tip_ = repository_.commit(
      "Move a test",
      {{"llvm/test/Other/b.ll", std::nullopt}, {"llvm/test/New/d.ll", "; CHECK: another attempt"}},
      time_);
  for (int i = 0; i < 3; ++i)
    run_tests("b", {missing_line_failure("New/d.ll", "another attempt")});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Blame, ACommitsBreakIsNotStretchedToAnotherFolder) {
  run_tests("b");
  land_key("laneBudget");
  land_bystander("llvm/lib/Target/X86");
  for (int i = 0; i < 3; ++i)
    run_tests("b", {keyed("laneBudget"), traceless("CodeGen/X86/x.ll")});
  EXPECT_EQ(incidents().size(), 2U);
}

TEST_F(Blame, ASiblingWorkerThatNeverComesBackIsNotAwaited) {
  Build old = make_tests("b");
  old.worker = "retired";
  submit(old);
  const std::string culprit = land_bystander();
  for (int i = 0; i < 10; ++i)
    run_tests("b", {traceless()});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

} // namespace
} // namespace culprit
