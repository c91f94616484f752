#include "server/demo/sample_logs.h"

#include <fmt/core.h>

#include <map>

namespace culprit {
namespace {

constexpr const char *sources = "/b/sample/llvm-project";
constexpr const char *tools = "/b/sample/build/bin";

std::string test_file(const std::string &path) {
  return fmt::format("{}/llvm/test/{}", sources, path);
}

SampleTest llc_failure(const std::string &path, int exit_code, const std::string &errors) {
  return {"LLVM :: " + path, "FAIL",
          fmt::format("Exit Code: {2}\n\nCommand Output (stderr):\n--\n"
                      "RUN: at line 1: {0}/llc {1} -o - | {0}/FileCheck {1}\n"
                      "+ {0}/llc {1} -o -\n+ {0}/FileCheck {1}\n{3}\n--\n",
                      tools, test_file(path), exit_code, errors)};
}

std::string ninja_failure(const std::string &source, const std::string &errors) {
  const std::string object = source.substr(source.find('/') + 1) + ".o";
  return fmt::format("[41/96] Building CXX object {0}\nFAILED: {0}\n"
                     "/usr/bin/c++ -O2 -o {0} -c {1}/{2}\n{3}\n"
                     "ninja: build stopped: subcommand failed.\n",
                     object, sources, source, errors);
}

} // namespace

std::string lit_log(const std::vector<SampleTest> &tests) {
  const std::string stars(20, '*');
  std::string log = fmt::format("-- Testing: {} tests, 8 workers --\n", tests.size());
  std::string failed;
  std::map<std::string, int> counts;
  for (int index = 0; const SampleTest &test : tests) {
    log += fmt::format("{}: {} ({} of {})\n", test.status, test.name, ++index, tests.size());
    ++counts[test.status];
    if (test.status != "FAIL")
      continue;
    log += fmt::format("{0} TEST '{1}' FAILED {0}\n{2}\n{0}\n", stars, test.name, test.output);
    failed += "  " + test.name + "\n";
  }
  if (!failed.empty())
    log += fmt::format("{}\nFailed Tests ({}):\n{}\n", stars, counts["FAIL"], failed);
  log += fmt::format("\nTesting Time: 41.07s\n\nTotal Discovered Tests: {}\n", tests.size());
  for (const auto &[status, label] :
       {std::pair("UNSUPPORTED", "Unsupported"), {"PASS", "Passed"}, {"FAIL", "Failed"}})
    if (const int count = counts[status]; count > 0)
      log += fmt::format("  {}: {} ({:.2f}%)\n", label, count,
                         100.0 * count / static_cast<double>(tests.size()));
  return log;
}

SampleTest extra_line_failure(const std::string &path, const std::string &extra,
                              const std::string &expected) {
  return llc_failure(
      path, 1,
      fmt::format("{0}:24:15: error: CHECK-NEXT: is not on the line after the previous match\n"
                  "# CHECK-NEXT: {2}\n              ^\n"
                  "<stdin>:88:2: note: 'next' match was here\n {2}\n ^\n"
                  "<stdin>:86:14: note: previous match ended here\n occupancy: 8\n             ^\n"
                  "<stdin>:87:1: note: non-matching line after previous match is here\n {1}\n^\n",
                  test_file(path), extra, expected));
}

SampleTest missing_line_failure(const std::string &path, const std::string &expected) {
  return llc_failure(path, 1,
                     fmt::format("{}:12:10: error: CHECK: expected string not found in input\n"
                                 "; CHECK: {}\n         ^\n"
                                 "<stdin>:1:1: note: scanning from here\n .text\n^\n",
                                 test_file(path), expected));
}

SampleTest assertion_failure(const std::string &path, const std::string &source,
                             const std::string &function, const std::string &message) {
  return llc_failure(
      path, 2,
      fmt::format("llc: {0}/{1}:3: void llvm::{2}(): Assertion `Ok && \"{3}\"' failed.\n"
                  "Stack dump:\n0.\tProgram arguments: {4}/llc {5} -o -\n"
                  " #0 0x00005591a3c1f0d8 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) "
                  "({4}/llc+0x1c1f0d8)\n"
                  " #1 0x00007f3d1a84e472 abort (/lib/libc.so.6+0x26472)\n"
                  " #2 0x00005591a2b07a14 llvm::{2}() ({4}/llc+0xb07a14)\n"
                  "FileCheck error: '<stdin>' is empty.\n"
                  "FileCheck command line:  {4}/FileCheck {5}\n",
                  sources, source, function, message, tools, test_file(path)));
}

SampleTest silent_race(const std::string &path) {
  return {"Clangd :: " + path, "FAIL",
          fmt::format("Exit Code: 66\n\nCommand Output (stderr):\n--\n"
                      "RUN: at line 1: clangd -lit-test < {1} 2>&1 | {0}/FileCheck {1}\n"
                      "+ clangd -lit-test\n+ {0}/FileCheck {1}\n\n--\n",
                      tools, fmt::format("{}/clang-tools-extra/clangd/test/{}", sources, path))};
}

std::string compile_error_log(const std::string &source, const std::string &message) {
  return ninja_failure(source, fmt::format("{}/{}:40:7: error: {}", sources, source, message));
}

std::string full_disk_log() {
  return ninja_failure("llvm/lib/Support/Path.cpp",
                       "fatal error: error in backend: IO failure on output stream: "
                       "No space left on device");
}

} // namespace culprit
