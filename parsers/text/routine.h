// routine.h - The lines that make up nearly all of a log, and say nothing.
//
// Of a run of progress or PASS lines only the first and the last need to be read, so this test is
// most of the parser's time on a real log. It looks at a few bytes at each end of the line.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

/// Whether a line that follows a progress or PASS line is another one, with nothing added.
[[gnu::always_inline]] inline bool is_routine(Text line) {
  if (line.size() < 16)
    return false;
  if (line.starts_with("PASS: ") || line.starts_with("UNSUPPORTED: ") ||
      line.starts_with("XFAIL: "))
    return line.back() == ')' && is_digit(line[line.size() - 2]); // A retry ends in "attempts)".
  Text rest = line;
  consume_while(rest, [](char c) { return is_digit(c) || c == '.' || c == ' '; });
  if (!consume(rest, "["))
    return false;
  consume_while(rest, is_blank);
  // Parallel commands can write into a progress line, but every message has a colon.
  return !rest.empty() && is_digit(rest.front()) && rest.find(':') == npos;
}

} // namespace culprit::parsing
