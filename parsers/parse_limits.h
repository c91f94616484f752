// parse_limits.h - How much of a log the parser reads and keeps.
//
// The limits bound memory whatever the input is. Passing one sets ParsedLog::truncated.
#pragma once
#include <cstddef>
#include <cstdint>

namespace culprit {

struct ParseLimits {
  std::uint64_t log_bytes = std::uint64_t{4} << 30; ///< After decompression.
  size_t line_bytes = 1 << 20;
  /// Of one test's or command's output. Past it, lines far from any evidence are dropped, which
  /// counts as truncation only if evidence has to go too.
  size_t output_bytes = 4 << 20;
  size_t failures = 20'000;
  /// Of all failures' text. Past half of it, failures lose their excerpt, command and checks.
  size_t result_bytes = 24 << 20;
  size_t checks = 1000; ///< For each failure.
};

} // namespace culprit
