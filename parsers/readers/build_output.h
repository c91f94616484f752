// build_output.h - Why did this build command fail?
#pragma once
#include "parsers/log_parser.h"
#include "parsers/readers/output.h"

namespace culprit::parsing {

struct BuildReading {
  std::vector<Failure> failures; ///< Signed.
  /// They only pass on, or may only pass on, a failure that the log shows elsewhere.
  bool secondary = false;
};

/// `lines` start with Ninja's "FAILED:" line. The reading always has a failure.
BuildReading read_edge(std::vector<Line> lines, const ParseOptions &options);

/// Text that nothing marks as a failed command's: make's or a script's output, or a paste.
BuildReading read_loose(Lines lines, const ParseOptions &options);

/// The warnings in `lines`, for a log that shows nothing else.
std::vector<Failure> read_warnings(Lines lines);

} // namespace culprit::parsing
