// test_output.h - Why did this lit test fail?
//
// The cause wins over its symptom: a crash over the empty input that FileCheck then complains of,
// a sanitizer's report over the abort that ends it. lit's own verdicts win over all.
#pragma once
#include "parsers/log_parser.h"
#include "parsers/readers/output.h"

namespace culprit::parsing {

struct TestName {
  std::string test;   ///< Empty if the log does not show it.
  std::string status; ///< Likewise.
};

/// `lines` is not empty, and starts with the test's result line or banner if the log has them.
/// The failure is signed. It has one check more than the limit if there were too many.
Failure read_test(const TestName &name, std::vector<Line> lines, const ParseOptions &options);

/// One failure for each case that a GoogleTest shard reports, under the name that lit's summary
/// gives the case. Empty if the test is no shard or died before it could report.
std::vector<Failure> read_shard_cases(const TestName &name, Lines lines,
                                      const ParseOptions &options);

} // namespace culprit::parsing
