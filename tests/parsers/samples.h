// samples.h - Builds small synthetic logs for the parser's tests.
#pragma once
#include "parsers/log_parser.h"
#include "parsers/text/mask.h"

#include <gmock/gmock.h>

namespace culprit {

inline void PrintTo(FailureKind kind, std::ostream *out) { *out << to_string(kind); }

inline void PrintTo(const Failure &failure, std::ostream *out) {
  *out << to_string(failure.kind) << " '" << failure.test << "': " << failure.summary;
}

inline const std::string stars(20, '*');

/// A failed test as verbose lit prints it.
inline std::string failed_test(const std::string &output, int exit_code = 1,
                               const std::string &name = "LLVM :: a.ll",
                               const std::string &counter = "1 of 1") {
  return "FAIL: " + name + " (" + counter + ")\n" + stars + " TEST '" + name + "' FAILED " + stars +
         "\nExit Code: " + std::to_string(exit_code) + "\n\nCommand Output (stderr):\n--\n" +
         output + "\n\n--\n\n" + stars + "\n";
}

inline std::string lit_run(int tests, const std::string &results) {
  const std::string count = std::to_string(tests);
  return "-- Testing: " + count + " tests, 1 workers --\n" + results +
         "\nTesting Time: 0.10s\n\nTotal Discovered Tests: " + count + "\n";
}

/// A failed command as Ninja prints it.
inline std::string failed_edge(const std::string &target, const std::string &output) {
  return "[1/9] Building " + target + "\nFAILED: " + target + " \n/usr/bin/c++ -o " + target +
         " x\n" + output + "\nninja: build stopped: subcommand failed.\n";
}

/// FileCheck's complaint that `intruder` came before the line that `pattern` matches.
inline std::string wrong_line(const std::string &place, const std::string &pattern,
                              const std::string &intruder) {
  return place +
         ":15: error: CHECK-NEXT: is not on the line after the previous match\n; CHECK-NEXT: " +
         pattern + "\n              ^\n<stdin>:3:1: note: 'next' match was here\n" + pattern +
         "\n^\n<stdin>:2:1: note: non-matching line after previous match is here\n" + intruder +
         "\n^";
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  parsing::replace_all(text, from, to);
  return text;
}

inline Failure only_failure(const std::string &log, const ParseOptions &options = {}) {
  const std::vector<Failure> failures = parse_log(log, options).failures;
  EXPECT_THAT(failures, testing::SizeIs(1)) << log;
  return failures.empty() ? Failure() : failures.front();
}

/// A whole build, with one failure of each of several kinds.
inline std::string mixed_log() {
  return "[1/4] Building CXX object a.o\n[2/4] Building CXX object b.o\n[3/4] Linking CXX "
         "bin/llc\n" +
         failed_edge("c.o", "/s/c.cpp:3:7: error: ‘lane’ was not declared in this scope") +
         lit_run(7, "PASS: LLVM :: p.ll (1 of 7)\nPASS: LLVM :: q.ll (2 of 7, 2 of 3 attempts)\n"
                    "UNSUPPORTED: LLVM :: r.ll (3 of 7)\nPASS: LLVM :: s.ll (4 of 7)\n" +
                        failed_test(wrong_line("/s/a.ll:9", "ret void", "call @é()"), 1,
                                    "LLVM :: a.ll", "5 of 7") +
                        failed_test("llc: /s/B.cpp:4: void f(): Assertion `N' failed.", 134,
                                    "LLVM :: b.ll", "6 of 7") +
                        "TIMEOUT: LLVM :: c.ll (7 of 7)\n");
}

} // namespace culprit
