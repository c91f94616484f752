// Which parts of a log count: nesting, wrappers, headers, fallbacks and lit's runs.
#include "tests/parsers/invariants.h"
#include "tests/parsers/samples.h"

namespace culprit {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string pass = "PASS: LLVM :: p.ll (1 of 1)\n";

TEST(Layout, PassingLogsHaveNoFailures) {
  const std::string error = "a.cpp:1:2: error: not really\n";
  for (const std::string &log : {
           "[1/2] Generating x\n" + error + "[2/2] Linking y\n",
           error + "program finished with exit code 0\n",
           error + "[100%] Built target y\n",
           "[ 50%] Generating x\n" + error + "[100%] Built target y\n",
           "[1/1] Building a.o\na.cpp:1:2: warning: No space left on device\n" + std::string(),
           "/d/a.rst:4: WARNING: unknown document\nbuild succeeded, 1 warning.\n" + std::string(),
           "fatal: bad object 12ab\nprogram finished with exit code 128\n"
           "program finished with exit code 0\n" +
               std::string(),
           lit_run(1, pass + "Exit Code: 0\n\nCommand Output (stdout):\n--\n" +
                          failed_edge("a.o", error) + "--\n\n" + stars + "\n"),
           std::string("make: *** [Makefile:3: clean] Error 1 (ignored)\n"),
           std::string(),
       })
    EXPECT_THAT(parse_log(log).failures, IsEmpty()) << log;
}

TEST(Layout, ATestsOwnTextIsNotLits) {
  const std::string inner = failed_test("boom", 1, "Inner :: x.txt", "1 of 2");
  for (const std::string &output :
       {lit_run(2, inner), inner, stars + "\nFAIL: Inner :: x.txt (1 of 2)",
        replaced("\n" + lit_run(2, inner), "\n", "\n# | ")}) {
    const ParsedLog log = parse_log(lit_run(3, failed_test(output, 1, "LLVM :: a.ll", "1 of 3") +
                                                   "XPASS: LLVM :: b.ll (2 of 3)\n"));
    ASSERT_EQ(log.failures.size(), 2) << output;
    EXPECT_EQ(log.failures[0].test, "LLVM :: a.ll");
    EXPECT_EQ(log.failures[1].test, "LLVM :: b.ll");
    EXPECT_EQ(log.finished_lit_runs, 1) << output;
  }
}

TEST(Layout, OnlyRunsThatRanEveryTestAreFinished) {
  const auto runs = [](const std::string &log) { return parse_log(log).finished_lit_runs; };
  EXPECT_EQ(runs(lit_run(1, pass) + lit_run(1, "")), 2);
  EXPECT_EQ(runs("-- Testing: 2 tests, 1 workers --\n" + pass), 0);
  for (const std::string reason : {"warning: reached maximum number of test failures",
                                   "warning: reached timeout", "  interrupted by user"}) {
    const std::string stop = reason + ", skipping remaining tests\n";
    EXPECT_EQ(runs(lit_run(9, stop)), 0) << reason;
    EXPECT_EQ(runs(lit_run(9, "") + stop), 0) << reason;
    EXPECT_EQ(runs(lit_run(9, stop) + lit_run(1, pass)), 1) << reason;
  }
}

TEST(Layout, RetriesThatPassAreFlaky) {
  const ParsedLog log = parse_log(lit_run(
      4, "PASS: A :: first.ll (1 of 4)\nPASS: A :: second.ll (2 of 4, 2 of 3 attempts)\n"
         "FLAKYPASS: A :: third.ll (3 of 4)\nPASS: A :: fourth.ll (4 of 4, 1 of 3 attempts)\n"
         "Passed With Retry Tests (1):\n  A :: third.ll\n"));
  EXPECT_THAT(log.flaky_passes, ElementsAre("A :: second.ll", "A :: third.ll"));
  EXPECT_THAT(log.failures, IsEmpty());
}

TEST(Layout, AWrapperCountsOnlyWhenNothingElseDoes) {
  const std::string wrapper = "FAILED: CMakeFiles/check-all\ncd /b && llvm-lit test\n";
  EXPECT_EQ(only_failure(lit_run(1, failed_test("")) + wrapper).test, "LLVM :: a.ll");
  EXPECT_EQ(only_failure(wrapper).target, "CMakeFiles/check-all");
  EXPECT_EQ(only_failure("FAILED: runtimes-stamps/build\ncd /b && cmake --build .\n" +
                         failed_edge("a.o", "a.c:1:1: error: no"))
                .target,
            "a.o");
}

TEST(Layout, ParallelMakeReportsAnErrorLongAfterIt) {
  const ParsedLog log =
      parse_log("[ 1%] Building a.o\na.c:1:1: error: x\n[ 2%] Building b.o\nb.c:1:1: error: y\n"
                "[100%] Built target c\nmake[2]: *** [build.make:76: a.o] Error 1\n");
  ASSERT_EQ(log.failures.size(), 2);
  EXPECT_EQ(log.failures[0].file, "a.c");
  EXPECT_EQ(log.failures[1].file, "b.c");
}

TEST(Layout, PastedOutputTakesTheNameThatThePasteLists) {
  const Failure failure = only_failure(wrong_line("/s/a.ll:2", "ret", "nop") + "\n" + stars +
                                       "\nFailed Tests (1):\n  LLVM :: a.ll\n");
  EXPECT_EQ(failure.test, "LLVM :: a.ll");
  EXPECT_EQ(failure.signature,
            only_failure(failed_test(wrong_line("a.ll:2", "ret", "nop"))).signature);
}

TEST(Layout, ANameThatIsCutOffIsNotReported) {
  EXPECT_EQ(only_failure("Failed Tests (2):\n  LLVM :: a.ll\n  LLVM :: Code").test, "LLVM :: a.ll");
  EXPECT_EQ(only_failure("FAIL: LLVM :: Code").test, "");
  EXPECT_EQ(only_failure("FAIL: LLVM :: a.ll").test, "LLVM :: a.ll");
}

TEST(Layout, AFailedStepAlwaysHasAFailure) {
  const ParseOptions failed{.step_failed = true};
  EXPECT_EQ(only_failure("", failed).summary, "the step failed, and its log does not say why");
  const Failure quiet = only_failure("copying\nboard 7 gave up\n\n", failed);
  EXPECT_EQ(quiet.key_line, "board 7 gave up");
  EXPECT_EQ(quiet.excerpt, "copying\nboard 7 gave up");
  EXPECT_EQ(
      only_failure("rsync error: code 12\nbye\nprogram finished with exit code 12\n").exit_code,
      12);

  // What a command that succeeded printed is not the reason.
  const Failure late =
      only_failure("[1/3] Generating x\na.c:1:1: error: no\n[2/3] Linking y\n", failed);
  EXPECT_EQ(late.file, "");
  EXPECT_EQ(late.key_line, "[2/3] Linking y");
}

TEST(Layout, AnAnnotatedStepFailsInItsOwnSection) {
  const ParsedLog log =
      parse_log("@@@BUILD_STEP fetch@@@\nfatal: early EOF\n"
                "@@@BUILD_STEP@run board@@@\nboard: error: no reply\n@@@STEP_FAILURE@@@\n"
                "@@@BUILD_STEP clean up@@@\nrm: cannot remove 'x'\n");
  EXPECT_THAT(log.sections, ElementsAre("fetch", "run board", "clean up"));
  ASSERT_EQ(log.failures.size(), 1);
  EXPECT_EQ(log.failures[0].key_line, "board: error: no reply");
  EXPECT_EQ(log.failures[0].log_line, 4);
}

TEST(Layout, NoPartOfTheWorkersEnvironmentIsReported) {
  const std::string log =
      "deploy --key SECRET\n in dir /b (timeout 1200 secs)\n watching logfiles {}\n"
      " argv: [b'deploy',\n\n b'x']\n environment:\n  TOKEN=SECRET\n  MESSAGE=SECRET error: a\n"
      "FAIL: SECRET :: a.ll (1 of 1)\nSECRET.c:1:1: error: b\n  ProgramFiles(x86)=SECRET\n"
      " using PTY: False\nno luck\nprogram finished with exit code 1\nelapsedTime=0.3\n";
  for (size_t size = log.find(" watching"); size <= log.size(); ++size)
    for (const std::string &text : texts_of(parse_log(log.substr(0, size), {.step_failed = true})))
      ASSERT_THAT(text, Not(HasSubstr("SECRET"))) << "cut at " << size;
  EXPECT_EQ(only_failure(log).excerpt, "no luck");
  EXPECT_EQ(only_failure(log.substr(log.find("SECRET.c"))).excerpt, "no luck");
}

TEST(Layout, TheEnvironmentIsHiddenWhenTheCommandIsOneString) {
  for (const std::string argv : {"b'make all'", "'make all'", "b\"make 'all'\"", "make all"}) {
    const std::string log = "make all\n in dir /b (timeout 1200 secs)\n argv: " + argv +
                            "\n environment:\n  NOTE=a\nSECRET.c:1:1: error: b\n  TOKEN=SECRET\n"
                            " using PTY: False\nno luck\nprogram finished with exit code 1\n";
    for (size_t size = 0; size <= log.size(); ++size)
      for (const auto &text : texts_of(parse_log(log.substr(0, size), {.step_failed = true})))
        ASSERT_THAT(text, Not(HasSubstr("SECRET"))) << argv << " cut at " << size;
  }
}

TEST(Layout, AReportGoesOnAfterAPieceThatIsCutInsideARun) {
  const std::string whole = lit_run(9, failed_test("boom", 1, "LLVM :: a.ll", "1 of 9"));
  const std::string cut = whole.substr(0, whole.find("boom"));
  const ParsedLog log = parse_log("```\n" + cut + "Step 9 (check) failure: x\n" + stars +
                                  " TEST 'LLVM :: b.ll' FAILED\n" + stars +
                                  " TEST 'LLVM :: c.ll' FAILED\nStep 10 (check) failure: x\n" +
                                  cut + "```\nhttps://github.com/o/r/pull/7\n");
  EXPECT_EQ(log.failures.size(), 3);
  EXPECT_EQ(log.report.value_or(Report()).pr, 7);
}

TEST(Layout, ReportEnvelopes) {
  const auto report = [](const std::string &text) { return parse_log(text).report; };
  EXPECT_EQ(report("The Buildbot has detected a new failure on builder b-1 while building lld.\n"
                   "Full details are available at:\n    https://lab.example.org/1\n"
                   "Worker for this Build: w-2\nStep 5 (ninja check 1) failure: test (failure)\n"),
            (Report{"b-1", "w-2", "ninja check 1", "https://lab.example.org/1"}));
  EXPECT_EQ(report("Subject: Re: [clang] [llvm] [clang] Fix it (PR #12)\n"),
            (Report{.pr = 12, .title = "[clang] Fix it"}));
  EXPECT_EQ(report("[llvm] [2/3] Fix it (PR #12)\n"), (Report{.pr = 12, .title = "[2/3] Fix it"}));
  EXPECT_EQ(report(mixed_log()), std::nullopt);
}

TEST(Layout, LitsReasonForNotStartingIsKept) {
  const std::string reason = "/s/lit/tools.py:40: fatal: Did not find spoon in /b/bin";
  EXPECT_EQ(only_failure(reason + "\n").kind, FailureKind::Test);
  const Failure failure = only_failure("[1/2] Running tests\nllvm-lit: " + reason +
                                       "\nFAILED: check-x\ncd /b && llvm-lit test\n");
  EXPECT_EQ(failure.target, "check-x");
  EXPECT_THAT(failure.summary, HasSubstr("Did not find spoon"));
}

TEST(Layout, MSBuildGivesOneLinkForEachProjectAndRepeatsCountOnce) {
  const std::string errors =
      "C:\\s\\a.cpp(2,1): error C2059: syntax error [C:\\b\\pot.vcxproj]\n"
      "b.obj : error LNK2019: unresolved external symbol stir [C:\\b\\pan.vcxproj]\n"
      "c.obj : error LNK2005: boil already defined in d.obj [C:\\b\\lid.vcxproj]\n";
  const ParsedLog log = parse_log(errors + "\nBuild FAILED.\n\n" + errors);
  ASSERT_EQ(log.failures.size(), 3);
  EXPECT_EQ(log.failures[0].summary, "a.cpp: syntax error");
  EXPECT_EQ(log.failures[1].target, "pan");
  EXPECT_EQ(log.failures[1].summary, "undefined symbol `stir`");
  EXPECT_EQ(log.failures[2].target, "lid");
  EXPECT_EQ(
      log.failures[2].signature,
      only_failure(failed_edge("bin/lid", "ld.lld: error: duplicate symbol: boil")).signature);
}

TEST(Layout, ACompilersCrashIsSignedAlikeUnderMakeAndNinja) {
  const std::string crash = "Stack dump:\n" + stars + "\n\nPLEASE ATTACH these files\n\n" + stars;
  const Failure failure = only_failure("[ 5%] Building CXX object a.cpp.o\n" + crash +
                                       "\nmake[2]: *** [build.make:76: a.cpp.o] Error 1\n");
  EXPECT_EQ(failure.target, "a.cpp.o");
  EXPECT_EQ(failure.signature, only_failure(failed_edge("a.cpp.o", crash)).signature);
}

TEST(Layout, ABuildThatAScriptLetFailDoesNotCount) {
  const std::string tried = failed_edge("a.o", "a.c:1:1: error: stale header");
  const std::string end = "[9/9] Linking b\nprogram finished with exit code 0\n";
  EXPECT_THAT(parse_log(tried + end).failures, IsEmpty());
  EXPECT_EQ(only_failure(tried + "@@@STEP_FAILURE@@@\n" + end).file, "a.c");
  EXPECT_EQ(only_failure(tried + end, {.step_failed = true}).file, "a.c");
}

} // namespace
} // namespace culprit
