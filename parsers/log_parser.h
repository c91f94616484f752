// log_parser.h - Log bytes in, failures out.
//
// The parser streams: any way of cutting the same bytes into chunks gives the same result.
#pragma once
#include "parsers/failure.h"
#include "parsers/parse_limits.h"
#include "parsers/rule.h"

#include <memory>

namespace culprit {

/// Raised whenever the same log would give another signature, so stored ones can be recomputed.
constexpr int signature_version = 1;

struct ParseOptions {
  /// The log is known to be a failed step's, so it yields a failure even if nothing matches.
  bool step_failed = false;
  std::vector<Rule> rules; ///< Tried in order, before the built-in readers.
  ParseLimits limits;
};

class LogParser {
public:
  explicit LogParser(const ParseOptions &options = {});
  ~LogParser();

  void feed(std::string_view bytes);
  /// The size limit was passed, so further bytes are ignored and need not be read.
  bool full() const;
  ParsedLog finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

ParsedLog parse_log(std::string_view bytes, const ParseOptions &options = {});

} // namespace culprit
