// What each reader makes of forms of output that the corpus lacks.
#include "tests/parsers/samples.h"

namespace culprit {
namespace {
using enum FailureKind;
using testing::ElementsAre;
using testing::HasSubstr;

struct Case {
  const char *name;
  std::string log;
  FailureKind kind;
  std::string summary;
  std::string file;
  std::optional<int> line;
};

void expect_cases(std::initializer_list<Case> cases) {
  for (const Case &c : cases) {
    SCOPED_TRACE(c.name);
    const Failure failure = only_failure(c.log);
    EXPECT_EQ(failure.kind, c.kind);
    EXPECT_EQ(failure.summary, c.summary);
    EXPECT_EQ(failure.file, c.file);
    EXPECT_EQ(failure.line, c.line);
    EXPECT_THAT(failure.excerpt, testing::Not(testing::IsEmpty()));
  }
}

TEST(Kinds, AnErrorPastedWithoutItsPlace) {
  const auto bare = [](const char *name, const std::string &line, FailureKind kind) {
    return Case{name, line, kind, line};
  };
  expect_cases({
      bare("Clang", "error: unknown argument: '-x'", Compile),
      bare("MSVC", "error C2593: 'operator <<' is ambiguous", Compile),
      bare("MSVC's warning", "warning C4065: switch statement contains 'default'", Compile),
      bare("a backend", "fatal error: error in backend: Cannot select", Crash),
      bare("a fatal error", "LLVM ERROR: Broken module", Crash),
      bare("UBSan", "runtime error: load of value 15", Sanitizer),
      bare("FileCheck", "error: CHECK: expected string not found in input", FileCheck),
      bare("a tool", "llvm-nm: error: bad symbol", FailureKind::Test),
      bare("Python", "KeyError: 'main'", FailureKind::Test),
      {"wrapped", "lib/a.h:18:10:\nerror: no member", Compile, "error: no member", "lib/a.h", 18},
      {"wrapped by MSVC", "a.h(120):\nerror C2100: bad", Compile, "error C2100: bad", "a.h", 120},
  });
  EXPECT_EQ(only_failure("UNREACHABLE executed at lib/a.cpp:148").line, 148);
  EXPECT_EQ(only_failure("ld.gold: error: treating warnings as errors").kind, Link);
}

TEST(Kinds, ABareErrorInAWholeLogIsNoFailure) {
  const ParsedLog log = parse_log("[1/2] Probing\nerror: no such option\n[2/2] Linking\n");
  EXPECT_THAT(log.failures, testing::IsEmpty());
  EXPECT_EQ(log.remainder, "error: no such option");
}

TEST(Kinds, FileCheck) {
  const std::string missing = "a.ll:4:9: error: CHECK: expected string not found in input\n";
  expect_cases({
      {"repeats fold into one cause",
       failed_test(wrong_line("a.ll:2", "size: 4", "align: 8") + "\n" +
                   wrong_line("a.ll:7", "size: 8", "align: 16")),
       FileCheck, "output gained `align: 8` before `size` (2 checks)", "a.ll", 2},
      {"other causes are counted apart",
       failed_test(wrong_line("a.ll:2", "ret", "nop") + "\n" + missing + "; CHECK: add\n^"),
       FileCheck, "output gained `nop` before `ret` (1 of 2 failed checks)", "a.ll", 2},
      {"variable and nearest line",
       missing + "; CHECK: mov [[R]]\n^\n<stdin>:1:1: note: with \"R\" equal to \"x1\"\nnop\n^\n"
                 "<stdin>:2:1: note: possible intended match here\nmov x2\n^\n",
       FileCheck, "expected `mov [[R]]` with `R=x1`, but the nearest line is `mov x2`", "a.ll", 4},
      {"count",
       "a.ll:4:9: error: CHECK-COUNT: expected string not found in input (3 out of 4)\n"
       "; CHECK-COUNT-4: nop\n^\n",
       FileCheck, "expected `nop` 4 times, but found 2", "a.ll", 4},
      {"bad pattern",
       failed_test("a.ll:2:13: error: missing operand in expression\nCHECK: [[#1+]]\n^", 2),
       FileCheck, "FileCheck rejects a directive: missing operand in expression", "a.ll", 2},
      {"a check line that sounds like a fault",
       failed_test(missing + "CHECK: Assertion failed: No space left on device\n^"), FileCheck,
       "expected `Assertion failed: No space left on device`, which the output lacks", "a.ll", 4},
      {"empty input names the tool's error",
       failed_test(
           "opt: Unknown command line argument '-x'.\nFileCheck error: '<stdin>' is empty.\n"
           "FileCheck command line:  FileCheck --check-prefix A.B /s/a.ll",
           2),
       FileCheck, "FileCheck got no input, after opt: Unknown command line argument '-x'.",
       "/s/a.ll"},
      {"output that lit prints as bytes",
       failed_test(
           R"(b'a.ll:4:9: error: CHECK: expected string not found in input\nCHECK: \'x\'\n^\n\xff')"),
       FileCheck, "expected `'x'`, which the output lacks", "a.ll", 4},
      {"bad option", failed_test("error: supplied check prefix must not be the empty string", 2),
       FileCheck, "error: supplied check prefix must not be the empty string"},
      {"only the dump is left", "  1: nop\ncheck:12'0  X~~ error: no match found\n", FileCheck,
       "a FileCheck directive failed, but the log lacks the error itself"},
  });
}

TEST(Kinds, Crashes) {
  expect_cases({
      {"macOS", "Assertion failed: (N > 0), function pop, file Vec.h, line 8.\n", Crash,
       "assertion `N > 0` failed in `pop`", "Vec.h", 8},
      {"musl", "Assertion failed: N > 0 (/s/Vec.h: pop: 8)\n", Crash,
       "assertion `N > 0` failed in `pop`", "/s/Vec.h", 8},
      {"unreachable, in a pass",
       "bad lane\nUNREACHABLE executed at /s/L.cpp:5!\nStack dump:\n"
       "1.\tRunning pass \"sroa<modify-cfg>\" on function \"f\"\n",
       Crash, "reached unreachable code, `bad lane`, in the pass `sroa`", "/s/L.cpp", 5},
      {"exception", "terminate called after throwing an instance of 'E'\n  what():  boom\n", Crash,
       "fatal error `boom`"},
      {"only frames", "#7 0x00005618 clang::Sema::f(int) (/b/clang+0x3e96)\n", Crash,
       "the log has a stack, but not the reason for it"},
      {"a dump and its error, pasted apart",
       "```\n# Machine code for function f: X\n```\n*** Bad machine code: No ***\n", Crash,
       "the machine verifier reports `No`"},
      {"silent signal", failed_test("RUN: at line 1: llc 2>&1 | count 0", 139), Crash,
       "died of SIGSEGV with no report"},
      {"Windows exception as a negative status", failed_test("", -1073741819), Crash,
       "died of Windows exception 0xC0000005 with no report"},
      {"an earlier RUN line's crash was expected",
       failed_test("RUN: at line 1: not --crash llc\nStack dump:\nRUN: at line 2: false"),
       FailureKind::Test, "the RUN line at line 2 exited with 1"},
      {"SIGPIPE follows from the reader's failure",
       failed_test("# error: command failed with exit status: -13\n"
                   "# | error: no check strings found with prefix 'A:'",
                   2),
       FileCheck, "error: no check strings found with prefix 'A:'"},
  });
}

TEST(Kinds, CrashNamesItsFirstFramesInProjectCode) {
  const Failure failure = only_failure(
      "Stack dump:\n #0 0x01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/b/llc+0x1)\n"
      " #1 0x02 abort ./stdlib/abort.c:81:7\n #2 0x03 (/b/llc+0x3)\n"
      " #3 0x04 bool llvm::Map<int, char>::find<void (int)>(int) const /s/Map.h:4:2\n"
      " #4 0x05 (anonymous namespace)::Walker::operator()(int) Walker.cpp:0:0\n"
      "5  llc 0x06 llvm::run(int) + 54\n");
  EXPECT_THAT(failure.symbols, ElementsAre("llvm::Map::find", "Walker::operator()", "llvm::run"));
  EXPECT_THAT(failure.excerpt, HasSubstr("Map.h:4:2"));
}

TEST(Kinds, Sanitizers) {
  expect_cases({
      {"one that cannot start",
       "FATAL: HWAddressSanitizer requires a kernel with tagged address ABI.\n", Sanitizer,
       "HWAddressSanitizer reports an error"},
      {"only frames", "    #1 0x55 in llvm::f() /s/F.cpp:4:2\n", Sanitizer,
       "the log has a stack, but not the reason for it", "/s/F.cpp", 4},
      {"silent", failed_test("RUN: at line 1: clangd 2>&1 | FileCheck a.test", 66), Sanitizer,
       "exited with 66, ThreadSanitizer's status, but the report was lost"},
  });
}

TEST(Kinds, UnitTests) {
  expect_cases({
      {"a death test's assertion is no crash",
       "/s/T.cpp:7: Failure\nDeath test: pop()\n[  DEATH   ] t: V.h:1: f(): Assertion `N' "
       "failed.\n",
       UnitTest, "an expectation failed: `Death test: pop()`", "/s/T.cpp", 7},
      {"LLVM libc", "/s/t.cpp:9: FAILURE\n      Expected: r\n      Which is: 1\n", UnitTest,
       "an expectation failed: `Expected: r`, but got `1`", "/s/t.cpp", 9},
      {"a traceback without its heading",
       "  File \"/s/TestList.py\", line 64, in test\n  File \"/s/lldbtest.py\", line 9, in expect\n"
       "AssertionError: 2 != 1\n",
       UnitTest, "a Python test failed with `AssertionError: 2 != 1`", "/s/TestList.py", 64},
  });
}

TEST(Kinds, BuildTools) {
  expect_cases({
      {"MSBuild repeats its errors",
       "3>C:\\s\\A.cpp(12,5): error C2065: 'x': undeclared identifier [C:\\b\\A.vcxproj]\n"
       "Build FAILED.\n  C:\\s\\A.cpp(12,5): error C2065: 'x': undeclared identifier "
       "[C:\\b\\A.vcxproj]\n",
       Compile, "A.cpp: 'x': undeclared identifier", "C:\\s\\A.cpp", 12},
      {"MSVC's warning as an error",
       failed_edge("a.obj", "A.cpp(3): error C2220: the following warning is treated as an error\n"
                            "A.cpp(3): warning C4101: 'n': unreferenced local variable"),
       Compile, "A.cpp: 'n': unreferenced local variable", "A.cpp", 3},
      {"MSBuild's custom build",
       "9>'llvm-tblgen.exe' is not recognized as an internal or external command,\n"
       "9>M.targets(241,5): error MSB8066: Custom build for 'K:\\b\\Gen.inc.rule' exited\n",
       TableGen, "`llvm-tblgen.exe` was not found"},
      {"an error inside make's progress line",
       "[ 4%] Building CXX object a.o\n[ 5%] Building CXX object b.o\n"
       "[ 5%] Building CXX object c.o /s/a.cpp:2:1: error: expected ';'\n[ 6%] Building CXX object "
       "d.o\n",
       Compile, "a.cpp: expected ';'", "/s/a.cpp", 2},
      {"FAILED inside Ninja's progress line",
       "[1/9] Building CXX object z.o\n[2/9] Building CXX object a.oFAILED: bin/llc\n", Link,
       "`bin/llc` failed"},
      {"lit's own fatal error", "lit: C.py:136: fatal: unable to parse config file\n",
       FailureKind::Test, "lit: C.py:136: fatal: unable to parse config file"},
      {"Apple's linker",
       "Undefined symbols for architecture arm64:\n  \"llvm::f(int)\", referenced from:\n", Link,
       "undefined symbol `llvm::f`"},
      {"Sphinx keeps going",
       "/d/a.rst:4: WARNING: unknown document: 'b'\nbuild finished with problems, 1 warning.\n",
       Docs, "Sphinx: unknown document: 'b'", "/d/a.rst", 4},
      {"a download at configure time",
       "CMake Error at D.cmake:3 (file):\n  Could not resolve host: example.org\n", Infra,
       "a network transfer failed"},
      {"a full disk inside a test", failed_test("cp: error writing 'a': No space left on device"),
       Infra, "the disk is full"},
      {"an error's text is not the machine's",
       failed_edge("a.o", "a.cpp:1:1: error: static assertion failed: out of memory"), Compile,
       "a.cpp: static assertion failed: out of memory", "a.cpp", 1},
  });
}

TEST(Kinds, TheFailedRunLineInEveryShell) {
  for (const char *output :
       {"RUN: at line 1: true\n+ true\nRUN: at line 2: llc a.ll\n+ llc a.ll",
        "true # RUN: at line 1\n+ true\nllc a.ll # RUN: at line 2\n+ llc a.ll",
        "# RUN: at line 1\ntrue\n# RUN: at line 2\nllc a.ll\n# executed command: llc a.ll",
        ": 'RUN: at line 1';   true\n: 'RUN: at line 2';   llc a.ll\n: 'RUN: at line 3';   true\n"
        "$ \":\" \"RUN: at line 1\"\n$ \":\" \"RUN: at line 2\""}) {
    const Failure failure = only_failure(failed_test(output));
    EXPECT_EQ(failure.command, "llc a.ll") << output;
    EXPECT_EQ(failure.run_line, 2) << output;
  }
}

/// A test whose RUN line pipes `input` to a FileCheck that misses its pattern.
std::string piped(const std::string &command, const std::string &input) {
  return failed_test("RUN: at line 1: " + command +
                     " 2>&1 | FileCheck /s/a.c\n"
                     "/s/a.c:9:11: error: CHECK: expected string not found in input\n"
                     "// CHECK: ladle\n          ^\nInput was:\n<<<<<<\n" +
                     input + "\n>>>>>>");
}

TEST(Kinds, WhatFileCheckWasFedCountsUnlessTheTestExpectsIt) {
  const std::string mismatch = "  1: error: 'expected-note' diagnostics seen but not expected:\n"
                               "  2:  File /s/a.c Line 4: declared here";
  const Failure verify = only_failure(piped("clang -cc1 -verify /s/a.c", mismatch));
  EXPECT_EQ(verify.kind, Verify);
  EXPECT_EQ(verify.line, 4);
  EXPECT_EQ(only_failure(piped("not clang -cc1 -verify /s/a.c", mismatch)).kind, FileCheck);

  const std::string report = "  1: ==7==ERROR: AddressSanitizer: heap-use-after-free on 0x10";
  EXPECT_EQ(only_failure(piped("clang a.c -o /b/a.c.tmp && not /b/a.c.tmp", report)).kind,
            FileCheck);
  EXPECT_EQ(only_failure(piped("not clang -fsanitize=x a.c -o /b/a.c.tmp", report)).kind,
            Sanitizer);
}

TEST(Kinds, OtherWordsOfNinja) {
  const Failure job = only_failure("samu: job failed with status 1: : && c++ a.o -o bin/pan\n"
                                   "samu: subcommand failed\n");
  EXPECT_EQ(job.kind, Link);
  EXPECT_EQ(job.target, "bin/pan");
  EXPECT_EQ(only_failure("ninja: job failed: c++ -o a.o -c a.c\na.c:1:1: error: no\n").command,
            "c++ -o a.o -c a.c");

  const std::string killed = "FAILED: [code=137] a.o\nc++ -o a.o -c a.c\na.c:1:1: warning: odd\n";
  EXPECT_EQ(only_failure(killed).kind, Infra);
  EXPECT_EQ(only_failure(replaced(killed, "137", "1")).kind, Compile);
  EXPECT_EQ(only_failure("ninja: error: 'bin/x-tblgen', needed by 'all', missing\n").kind, Compile);
}

} // namespace
} // namespace culprit
