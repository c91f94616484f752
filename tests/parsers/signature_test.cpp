// Signatures in both directions: equal for one cause, different for two.
#include "server/cli/log_input.h"
#include "tests/parsers/samples.h"
#include "tests/support/corpus.h"

#include <map>

namespace culprit {
namespace {
struct Pair {
  const char *name;
  std::string a, b;
};

std::string signature_of(const std::string &log) {
  return only_failure(log, {.step_failed = true}).signature;
}

std::string shard(const std::string &name, const std::string &output) {
  return stars + " TEST 'U :: " + name + "' FAILED " + stars + "\n" + output + "\n" + stars + "\n";
}

const std::string assertion =
    "llc: /b/1/llvm/lib/V.cpp:4: void f(): Assertion `N && \"no\"' failed.";
const std::string race =
    "WARNING: ThreadSanitizer: data race (pid=18)\n  #0 S::add() /s/S.cpp:24:16 (t+0xe6)\n";

TEST(Signature, IsEqualForOneCause) {
  const Pair pairs[] = {
      {"roots and lines", failed_test(wrong_line("/b/1/a.ll:9", "ret", "call 0x1f /b/1/x.o")),
       failed_test(wrong_line("C:\\w\\a.ll:31", "ret", "call 0x2e C:\\w\\x.o"))},
      {"shells", failed_test(wrong_line("a.ll:9", "ret", "nop")),
       failed_test(replaced("\n" + wrong_line("a.ll:9", "ret", "nop"), "\n", "\n# | "))},
      {"glibc and Windows", failed_test(assertion, 134),
       failed_test("Assertion failed: N && \"no\", file C:\\V.cpp, line 7", 3)},
      {"glibc and macOS", failed_test(assertion, -6),
       failed_test("Assertion failed: (N && \"no\"), function f, file V.cpp, line 7.", 134)},
      {"a signal and an exception", failed_test("", -11), failed_test("", -1073741819)},
      {"a suite's platform", failed_test(race, 66, "ThreadSanitizer-x86_64 :: a.c"),
       failed_test(replaced(race, "24", "90"), 66, "ThreadSanitizer-AARCH64 :: a.c")},
      {"libc++'s configurations", failed_test("", 1, "llvm-libc++-shared.cfg.in :: a.cpp"),
       failed_test("", 1, "ibm-libc++-static.cfg.in :: a.cpp")},
      {"generated tests", failed_test("", 1, "libc++ :: /b/1/libcxx/test/a.gen.py/b.cpp"),
       failed_test("", 1, "libc++ :: C:\\w\\libcxx\\test\\a.gen.py\\b.cpp")},
      {"shards", shard("./T/3/8", "[ RUN      ] S.c\n" + assertion),
       shard("./T.exe/11/40", "[ RUN      ] S.c\n" + assertion)},
      {"a shard and lit 14's case",
       shard("./T/3/8", "T --gtest_filter=S.c\nT.cpp:4: Failure\nValue of: ok"),
       shard("./T/S.c", "T.cpp:9: Failure\nValue of: ok")},
      {"Clang and GCC",
       failed_edge("a.o",
                   "/x/llvm-project/llvm/lib/A.h:1:2: error: use of undeclared identifier 'n'"),
       failed_edge("b.o", "../llvm/lib/IR/../A.h:5:2: error: ‘n’ was not declared in this scope")},
      {"Clang and MSVC",
       failed_edge("a.o", "/x/clang/lib/A.cpp:1:2: error: no member named 'm' in 'S'"),
       failed_edge("a.obj",
                   "C:\\y\\clang\\lib\\A.cpp(9): error C2039: 'm': is not a member of 'S'")},
      {"linkers and targets",
       failed_edge("bin/llc", "ld.lld: error: undefined symbol: llvm::f(int)"),
       failed_edge("lib/X.so", "ld: a.o: undefined reference to symbol '_ZN4llvm1fEi'")},
      {"a missing library", failed_edge("bin/a", "ld.gold: error: cannot find -lz"),
       failed_edge("bin/a", "mold: fatal: library not found: z")},
      {"a full disk", failed_edge("a.o", "as: Fatal error: No space left on device"),
       failed_test("error: No space left on device")},
      {"an unknown failure", "error: /w/1/run: gave up after 12.5s in /tmp/tmpab12cd_x\n",
       "copying 9 files\nerror: /home/b/run: gave up after 7s in /tmp/tmpzz90qq_y\n"},
      {"a failure with no words", "took 12s\n", "took 3 minutes\n"},
  };
  for (const Pair &pair : pairs)
    EXPECT_EQ(signature_of(pair.a), signature_of(pair.b)) << pair.name;
}

TEST(Signature, DiffersForTwoCauses) {
  const std::string mismatch = wrong_line("a.ll:9", "ret", "nop");
  const Pair pairs[] = {
      {"tests", failed_test(mismatch), failed_test(mismatch, 1, "LLVM :: b.ll")},
      {"suites", failed_test(mismatch), failed_test(mismatch, 1, "Clang :: a.ll")},
      {"intruders", failed_test(mismatch), failed_test(wrong_line("a.ll:9", "ret", "trap"))},
      {"checks", failed_test(mismatch), failed_test(wrong_line("a.ll:9", "br", "nop"))},
      {"kinds", failed_test(mismatch), failed_test(assertion)},
      {"assertions", failed_test(assertion), failed_test(replaced(assertion, "N &&", "M &&"))},
      {"passes", failed_test("Stack dump:\n1.\tRunning pass 'A' on f"),
       failed_test("Stack dump:\n1.\tRunning pass 'B' on f")},
      {"races", failed_test(race, 66), failed_test(replaced(race, "add", "sub"), 66)},
      {"cases of a shard", shard("./T/3/8", "[ RUN      ] S.c\n" + assertion),
       shard("./T/3/8", "[ RUN      ] S.d\n" + assertion)},
      {"folders", "/x/llvm/lib/A/U.cpp:1:2: error: no\n", "/x/llvm/lib/B/U.cpp:1:2: error: no\n"},
      {"names", "A.cpp:1:2: error: unused variable 'a'\n",
       "A.cpp:1:2: error: unused variable 'b'\n"},
      {"symbols", "ld.lld: error: undefined symbol: f\n", "ld.lld: error: undefined symbol: g\n"},
      {"faults", "No space left on device\n", "virtual memory exhausted\n"},
      {"a kill and a fault", failed_test("", -9), failed_test("", -11)},
      {"a missing DLL and a fault", failed_test("", -1073741515), failed_test("", -1073741819)},
      {"unknown failures", "error: no board\n", "error: no licence\n"},
  };
  for (const Pair &pair : pairs)
    EXPECT_NE(signature_of(pair.a), signature_of(pair.b)) << pair.name;
}

TEST(Signature, ChangesOnlyWithItsVersion) {
  EXPECT_EQ(signature_version, 1);
  EXPECT_EQ(signature_of(failed_test(wrong_line("a.ll:9", "ret", "nop"))), "55f84ea4621e06a8");
}

TEST_F(CorpusTest, SignaturesAgreeAcrossLitVersionsAndShells) {
  const std::pair<std::string, std::string> runs[] = {
      {"lit19-ext-mir-amdgpu", "lit22-int-mir-amdgpu"},
      {"lit19-ext-sanitizers", "lit22-int-sanitizers"},
      {"lit19-ext-statuses", "lit14-ext-statuses"},
      {"lit19-ext-statuses", "lit22-int-statuses"}};
  for (const auto &[first, second] : runs) {
    std::map<std::string, std::string> signatures;
    for (const Failure &failure : parse_file(corpus_path("logs/" + second + ".log.zst")).failures)
      signatures[failure.test] = failure.signature;
    const ParsedLog log = parse_file(corpus_path("logs/" + first + ".log.zst"));
    EXPECT_GT(log.failures.size(), 5);
    for (const Failure &failure : log.failures)
      EXPECT_EQ(failure.signature, signatures[failure.test]) << second << ": " << failure.test;
  }
}

} // namespace
} // namespace culprit
