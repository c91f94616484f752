// Innocent commits that look like the culprit, and what tells them from it.
#include "tests/pipeline/lab.h"

#include <fmt/core.h>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Bystander : public Lab {
protected:
  void pass_for_long(const std::string &builder) {
    for (int i = 0; i < 12; ++i) {
      land_bystander("mlir/lib");
      run_tests(builder);
    }
  }
  void run_with_backends(const std::string &builder, const std::string &backends,
                         const std::vector<SampleTest> &changed = {}) {
    Build build = make_tests(builder, changed);
    build.steps.insert(build.steps.begin(),
                       make_step("cmake", Result::Success,
                                 "+ cmake ../llvm '-DLLVM_TARGETS_TO_BUILD=" + backends + "'\n"));
    submit(build);
  }
  /// Changes the body of `Walker::function`.
  std::string land_in(const std::string &function) {
    return land("llvm/lib/Support/" + function + ".cpp",
                fmt::format("void Walker::{}() {{\n  step({});\n}}\n", function, pr_));
  }
  /// A crash with no assertion, in `visitLeaf` and below that `visitInner` and `visitRoot`.
  static SampleTest segfault() {
    std::string output = "Exit Code: 139\n\nCommand Output (stderr):\n--\nStack dump:\n";
    for (int depth = 0; const char *function : {"visitLeaf", "visitInner", "visitRoot"})
      output += fmt::format(" #{} 0x00005591a2b07a14 llvm::Walker::{}() (/b/bin/llc+0xb07a14)\n",
                            depth++, function);
    return {"LLVM :: Other/b.ll", "FAIL", output + "\n--\n"};
  }
};

constexpr const char *x86_test = "CodeGen/X86/add.ll";
constexpr const char *x86_test_file = "llvm/test/CodeGen/X86/add.ll";

TEST_F(Bystander, WhoEditsTheFailingTestIsNotPreferredToAChangeOfWhatItTries) {
  land(x86_test_file, "; CHECK: one");
  const SampleTest passes{std::string("LLVM :: ") + x86_test};
  run_tests("slow", {passes});
  const std::string culprit = land_bystander("llvm/lib/Target/X86");
  Build fast_failure = make_tests("fast", {traceless(x86_test)});
  land(x86_test_file, "; CHECK: two");
  for (int i = 0; i < 3; ++i)
    run_tests("slow", {traceless(x86_test)});
  EXPECT_THAT(comments(), IsEmpty());
  submit(fast_failure);
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Bystander, WhoEditsTheFailingTestIsBlamedWhereNobodyElseIsNear) {
  land(x86_test_file, "; CHECK: one");
  run_tests("b");
  land_bystander("llvm/lib/Object");
  const std::string culprit = land(x86_test_file, "; CHECK: two");
  run_tests("b", {traceless(x86_test)});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Bystander, WhoEditsAFileThatTheLogOnlyNamesIsNotBlamed) {
  const std::string pool = "int kept;" + std::string(100, '\n');
  land("llvm/lib/Support/Pool.cpp", pool);
  run_tests("b");
  land_bystander();
  land("llvm/lib/Support/Pool.cpp", pool + "int other();\n");
  for (int i = 0; i < 3; ++i)
    run_tests("b",
              {assertion_failure("Other/b.ll", "llvm/lib/Support/Pool.cpp", "Pool::wait", "idle")});
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Bystander, OnTheStackOfOneBareCrashWaitsForASecond) {
  land_in("visitLeaf");
  pass_for_long("b");
  const std::string commit = land_in("visitLeaf");
  run_tests("b", {segfault()});
  EXPECT_THAT(comments(), IsEmpty());
  run_tests("b", {segfault()});
  EXPECT_THAT(commented(), ElementsAre(commit));
}

TEST_F(Bystander, YieldsToAChangeFarDownTheStack) {
  land_in("visitRoot");
  pass_for_long("b");
  land_bystander();
  const std::string culprit = land_in("visitRoot");
  run_tests("b", {segfault()});
  run_tests("b", {segfault()});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Bystander, IsNotBlamedForTwoFailuresOfABuilderWithHardlyAPast) {
  run_tests("other");
  run_tests("young");
  const std::string commit = land_bystander();
  run_tests("young", {traceless()});
  run_tests("young", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("too short a past"));
  run_tests("young", {traceless()});
  EXPECT_THAT(commented(), ElementsAre(commit));
}

TEST_F(Bystander, IsNotBlamedForAGoodRelandBesideAnotherCauseOfTheSameFailure) {
  const SampleTest passes{std::string("LLVM :: ") + x86_test};
  run_tests("b", {passes});
  const std::string first = land_bystander();
  run_tests("b", {traceless(x86_test)});
  run_tests("b", {traceless(x86_test)});
  const std::string revert = land_revert(first);
  run_tests("b", {passes});
  land("llvm/lib/IR/Again.cpp", "int f();", "Reland \"Change\"",
       "This reverts commit " + revert + ".");
  const Build good_reland = make_tests("b", {passes});
  const std::string second = land_bystander("llvm/lib/Target/X86");
  for (int i = 0; i < 3; ++i)
    run_tests("b", {traceless(x86_test)});
  EXPECT_EQ(comments().size(), 1U);
  submit(good_reland);
  EXPECT_THAT(commented(), ElementsAre(second));
}

TEST_F(Bystander, IsNotBlamedForAStreakOfATestThatAnEarlierCommitMadeFlaky) {
  pass_for_long("b");
  const std::string culprit = land_key("laneBudget");
  run_tests("b");
  land_bystander();
  run_tests("b", {keyed("laneBudget")});
  run_tests("b", {keyed("laneBudget")});
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("just before the range"));
  run_tests("b");
  land_bystander();
  run_tests("b", {keyed("laneBudget")});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Bystander, AtTheTopOfAFlakyCrashIsNoLikelierThanACommitFurtherDown) {
  land_in("visitLeaf");
  land_in("visitRoot");
  for (int i = 0; i < 5; ++i)
    pass_for_long("b");
  land_in("visitRoot");
  run_tests("b");
  land_in("visitLeaf");
  for (const char outcome : std::string_view("FppFpFppF")) {
    run_tests("b", outcome == 'F' ? std::vector{segfault()} : std::vector<SampleTest>());
    land_bystander("mlir/lib");
  }
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_THAT(only_incident().verdict.reason, HasSubstr("made it flaky"));
}

TEST_F(Bystander, InABackendThatAFailingBuilderLeavesOutIsCleared) {
  run_with_backends("b", "X86;ARM");
  land_bystander("llvm/lib/Target/RISCV");
  const std::string culprit = land_bystander("llvm/lib/Target/ARM");
  for (int i = 0; i < 4; ++i)
    run_with_backends("b", "X86;ARM", {traceless()});
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_THAT(only_incident().verdict.suspects.at(1).evidence,
              ElementsAre(HasSubstr("does not compile `llvm/lib/Target/RISCV`")));
}

TEST_F(Bystander, InAnotherBackendIsBlamedOnlyOnceSeveralBuildersLeaveNobodyElse) {
  const SampleTest passes{std::string("LLVM :: ") + x86_test};
  run_tests("a", {passes});
  run_tests("b", {passes});
  land("llvm/docs/A.rst", "Words.");
  const std::string culprit = land_bystander("llvm/lib/Target/AMDGPU");
  for (int i = 0; i < 4; ++i)
    run_tests("a", {traceless(x86_test)});
  EXPECT_THAT(comments(), IsEmpty());
  run_tests("b", {traceless(x86_test)});
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

} // namespace
} // namespace culprit
