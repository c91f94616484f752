// What passes tell: other builders', and a builder's own past.
#include "storage/health.h"
#include "tests/pipeline/lab.h"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class FleetLab : public Lab {
protected:
  /// One bystander and one build for each letter; 'F' fails as `failure`.
  void play(const std::string &builder, std::string_view outcomes,
            const SampleTest &failure = traceless()) {
    for (const char outcome : outcomes) {
      land_bystander();
      run_tests(builder, outcome == 'F' ? std::vector{failure} : std::vector<SampleTest>());
    }
  }
  void run_all(const std::vector<std::string> &builders) {
    for (const std::string &builder : builders)
      run_tests(builder);
  }
  const std::vector<std::string> others_ = {"a", "b", "c", "d", "e", "f"};
};

TEST_F(FleetLab, NamesTheConfigurationThatSetsTheFailingBuildersApart) {
  run_all({"x86-expensive-checks", "x86-release", "aarch64"});
  const std::string culprit = land_bystander();
  run_tests("x86-release");
  run_tests("no-such-test", {{"LLVM :: Other/b.ll", "UNSUPPORTED"}});
  for (int i = 0; i < 3; ++i)
    run_tests("x86-expensive-checks", {traceless()});
  run_tests("aarch64"); // It reports late, and changes no finding.
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_THAT(only_incident().passing, ElementsAre("aarch64", "x86-release"));
  EXPECT_EQ(only_incident().configuration, "only with expensive checks");
}

TEST_F(FleetLab, ReadsTheConfigurationFromCMakesOptions) {
  const auto run_with = [&](const std::string &builder, const std::string &option,
                            const std::vector<SampleTest> &changed) {
    Build build = make_tests(builder, changed);
    build.steps.insert(build.steps.begin(),
                       make_step("cmake-configure", Result::Success,
                                 "+ cmake -G Ninja ../llvm -DBUILD_SHARED_LIBS=" + option + "\n"));
    submit(build);
  };
  land_bystander();
  run_with("a", "OFF", {});
  run_with("b", "ON", {traceless()});
  EXPECT_EQ(only_incident().configuration, "only with shared libraries");
}

TEST_F(FleetLab, BlamesNobodyForOneOrdinaryBuilderThatFailsWhileItsPeersPass) {
  run_tests("odd");
  land_bystander();
  run_all(others_);
  for (int i = 0; i < 8; ++i)
    run_tests("odd", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(only_incident().passing, others_);
}

TEST_F(FleetLab, BlamesNobodyWhenANewFlakeStrikesTwoBuildersAtOnce) {
  run_all({"x", "y"});
  land_bystander();
  run_all(others_);
  run_tests("x", {traceless()});
  run_tests("y", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(FleetLab, BlamesTheCommitThatMadeATestFlakyAndReachesBackPastPasses) {
  play("b", std::string(80, 'p'));
  const std::string culprit = land_key("laneBudget");
  play("b", "ppFpFFppFp", keyed("laneBudget"));
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_EQ(only_incident().state, IncidentState::Open);
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("made it flaky"));
  land_revert(culprit);
  play("b", "pp");
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit));
  EXPECT_EQ(only_incident().state, IncidentState::Reverted);
}

TEST_F(FleetLab, ASpellCanEndOnABuilderThatHadNoPartInIt) {
  run_tests("earlier");
  const std::string first = land_key("laneBudget");
  run_tests("earlier", {keyed("laneBudget")});
  land_revert(first);
  run_tests("earlier");
  play("b", std::string(80, 'p'));
  const std::string second = land_key("laneBudget");
  play("b", "ppFpFFppFp", keyed("laneBudget"));
  play("earlier", std::string(40, 'p'));
  play("b", "p");
  EXPECT_THAT(commented(CommentState::Resolved), testing::UnorderedElementsAre(first, second));
}

TEST_F(FleetLab, BlamesNobodyWhenNothingTellsWhichCommitMadeATestFlaky) {
  play("b", std::string(150, 'p') + "FpFpFpFpFpFp");
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(only_incident().verdict.cause, Cause::Unknown);
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("made it flaky"));
}

TEST_F(FleetLab, ARaceWithAReportIsOneFlakeWhicheverTestItHits) {
  for (const char *test : {"Other/a.ll", "Other/b.ll", "Other/c.ll"})
    play("b", "ppFp", assertion_failure(test, "llvm/lib/Support/Pool.cpp", "Pool::wait", "idle"));
  EXPECT_EQ(only_incident().verdict.cause, Cause::Flaky);
  EXPECT_EQ(only_incident().findings, 3);
}

TEST_F(FleetLab, ARelandOfATracelessBreakIsBlamedAtOnce) {
  run_tests("b");
  const std::string culprit = land_bystander();
  run_tests("b", {traceless()});
  run_tests("b", {traceless()});
  const std::string revert = land_revert(culprit);
  run_tests("b");
  land_bystander();
  const std::string reland = land("llvm/lib/IR/Again.cpp", "int f();", "Reland \"Change\"",
                                  "This reverts commit " + revert + ".");
  pipeline_->drain();
  EXPECT_EQ(only_incident().reland.value().sha, reland);
  land_bystander();
  run_tests("b", {traceless()});
  EXPECT_THAT(commented(), ElementsAre(reland));
  EXPECT_EQ(incidents().size(), 2U);
}

TEST_F(FleetLab, ASecondStagesCrashIsNotPutOnTheCodeThatCrashed) {
  run_all({"clang-2stage", "a"});
  land_bystander("llvm/lib/Transforms");
  land("llvm/lib/IR/Value.cpp", "void Value::dropUses() {\n  walk();\n}\n");
  run_tests("a");
  for (int i = 0; i < 3; ++i)
    run_tests("clang-2stage", {assertion_failure("Other/b.ll", "llvm/lib/IR/Value.cpp",
                                                 "Value::dropUses", "in use")});
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(only_incident().configuration, "only in a build with several stages");
}

TEST_F(FleetLab, APropertyThatNamesAnotherRevisionIsAnOutsideCheckout) {
  for (int i = 0; i < 4; ++i) {
    land_bystander();
    Build build = make_tests("b", i > 0 ? std::vector{traceless()} : std::vector<SampleTest>());
    build.properties = R"({"suite_revision":")" + std::string(40, i > 0 ? 'b' : 'a') + R"("})";
    submit(build);
  }
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(FleetLab, TellsTheLaterOfTwoConflictingCommitsAndNamesBoth) {
  for (const std::string builder : {"batch", "each"}) {
    const std::string key = builder + "Budget";
    const std::string test = "Other/" + builder + ".ll";
    run_tests(builder);
    const std::string earlier = land_key(key);
    if (builder == "each")
      run_tests(builder);
    const std::string later = land("llvm/test/" + test, "; CHECK-NEXT: stackSize: 16");
    run_tests(builder, {keyed(key, test)});
    const Verdict verdict = incidents().back().verdict;
    EXPECT_EQ(verdict.cause, Cause::Regression) << builder;
    EXPECT_EQ(verdict.suspects.at(0).commit, later) << builder;
    EXPECT_EQ(verdict.conflict.value().sha, earlier) << builder;
    EXPECT_TRUE(verdict.exposed) << builder;
  }
  EXPECT_EQ(comments().size(), 2U);
}

TEST_F(FleetLab, TellsTheLaterOfAUseAndARemovalOfOneName) {
  for (const bool use_first : {true, false}) {
    const std::string name = use_first ? "countOldWidgets" : "countOldGadgets";
    const std::string header = "llvm/include/llvm/IR/" + name + "s.h";
    const std::string source = "llvm/lib/IR/" + std::string(use_first ? "A" : "B") + ".cpp";
    land(header, "int keep();\nint " + name + "();\n");
    land(source, "void f() {\n}\n");
    run_tests(name);
    std::vector<std::string> halves;
    for (const bool use : {use_first, !use_first})
      halves.push_back(use ? land(source, "void f() {\n  " + name + "();\n}\n")
                           : land(header, "int keep();\n"));
    submit(make_build(
        name, {make_step("compile", Result::Failure,
                         source + ":2:3: error: use of undeclared identifier '" + name + "'\n")}));
    const Verdict verdict = incidents().back().verdict;
    EXPECT_EQ(verdict.cause, Cause::Regression);
    EXPECT_EQ(verdict.suspects.at(0).commit, halves[1]);
    EXPECT_EQ(verdict.conflict.value().sha, halves[0]);
  }
}

TEST_F(FleetLab, SeesNoConflictWithATestThatHasLongPassed) {
  land("llvm/test/Other/a.ll", "; CHECK-NEXT: stackSize: 16");
  play("b", "pppppppp");
  land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  EXPECT_EQ(only_incident().verdict.cause, Cause::Regression);
  EXPECT_FALSE(only_incident().verdict.conflict);
}

TEST_F(FleetLab, BlamesNoBystanderForAChangeToTheHostOrTheBuildersOptions) {
  const auto configure = [](const std::string &option) {
    return make_step("cmake", Result::Success,
                     "+ cmake ../llvm -DLLVM_ENABLE_EXPENSIVE_CHECKS=" + option + "\n");
  };
  const std::vector<Step> faults[] = {
      {make_step("cmake", Result::Failure,
                 "CMake Error at CMakeLists.txt:9 (message):\n  Could NOT find Python3\n")},
      {make_step("compile", Result::Failure,
                 "/usr/include/c++/14/bits/move.h:9:1: error: expected unqualified-id\n")},
      {make_step("test", Result::Failure,
                 lit_log({{"LLVM :: Other/c.ll", "FAIL",
                           "llc: error while loading shared libraries: libz3.so.4\n"}}))},
      {configure("ON"), make_step("test", Result::Failure, lit_log({traceless()}))}};
  for (int n = 0; const std::vector<Step> &steps : faults) {
    const std::string builder = "b" + std::to_string(n++);
    submit(make_build(builder, {configure("OFF"), make_step("compile", Result::Success),
                                make_step("test", Result::Success)}));
    land_bystander();
    for (int i = 0; i < 5; ++i)
      submit(make_build(builder, steps));
    EXPECT_THAT(comments(), IsEmpty()) << builder;
  }
}

TEST_F(FleetLab, NeverRetractsWhileATestThatACommitMadeFlakyComesAndGoes) {
  play("b", std::string(20, 'p'));
  const std::string culprit = land_key("laneBudget");
  for (const char outcome : std::string_view("FpFFpppFpFF")) {
    run_tests("b", outcome == 'F' ? std::vector{keyed("laneBudget")} : std::vector<SampleTest>());
    land_bystander();
    EXPECT_THAT(commented(CommentState::Retracted), IsEmpty());
  }
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_EQ(comments().size(), 1U);
}

TEST_F(FleetLab, AMarkerInTheDiffTellsADisabledTestWhereNoLogDoes) {
  run_tests("b");
  land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  const std::string disabling = land("llvm/test/Other/a.ll", "; UNSUPPORTED: true");
  submit(make_build("b", {make_step("test", Result::Success)}));
  EXPECT_EQ(only_incident().state, IncidentState::Disabled);
  EXPECT_EQ(only_incident().fix.value().sha, disabling);
  EXPECT_EQ(store_.read(load_blame_record).fixed, 0);
}

TEST_F(FleetLab, CountsABuildersFlakesFaultsAndLag) {
  play("b", "pFpppFpp");
  submit(make_build("b", {make_step("compile", Result::Failure, full_disk_log())}));
  for (const char step : std::string_view("aAbAbA")) { // Capitals fail.
    Build build = make_tests("b", step == 'A' ? std::vector{traceless("Other/c.ll")}
                                              : std::vector<SampleTest>());
    build.worker = step == 'b' ? "sound" : "stale";
    submit(build);
  }
  land_bystander();
  pipeline_->drain();
  const auto health = [&] { return store_.read([](Db &db) { return load_health(db, "b", 0); }); };
  EXPECT_EQ(health().builds, 15);
  EXPECT_EQ(health().flaky_builds, 2);
  EXPECT_EQ(health().machine_faults, 4);
  EXPECT_THAT(health().stale_workers, ElementsAre("stale"));
  EXPECT_EQ(health().commits_behind, 1);
  EXPECT_EQ(health().lag_seconds, 60);
  Build cleaned = make_tests("b");
  cleaned.worker = "stale";
  submit(cleaned);
  EXPECT_THAT(health().stale_workers, IsEmpty());
}

} // namespace
} // namespace culprit
