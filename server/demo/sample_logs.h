// sample_logs.h - Invented logs in the formats of lit, FileCheck and ninja.
#pragma once
#include <string>
#include <vector>

namespace culprit {

struct SampleTest {
  std::string name; ///< "Suite :: path"
  std::string status = "PASS";
  std::string output; ///< What lit prints between the banner and the closing stars.
};

/// A whole run of `lit -v`.
std::string lit_log(const std::vector<SampleTest> &tests);

/// `path` is a test under llvm/test. Its output has the line `extra` where `expected` should be.
SampleTest extra_line_failure(const std::string &path, const std::string &extra,
                              const std::string &expected);
/// As above, but the output has nothing like `expected`.
SampleTest missing_line_failure(const std::string &path, const std::string &expected);
/// As above, but `llc` dies of an assertion in `function`.
SampleTest assertion_failure(const std::string &path, const std::string &source,
                             const std::string &function, const std::string &message);
/// A clangd test that exits with ThreadSanitizer's status, its report swallowed by a pipe.
SampleTest silent_race(const std::string &path);

std::string compile_error_log(const std::string &source, const std::string &message);
std::string full_disk_log();

} // namespace culprit
