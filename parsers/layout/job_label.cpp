#include "parsers/layout/job_label.h"

#include "parsers/layout/build_lines.h"
#include "parsers/layout/lit_lines.h"

namespace culprit::parsing {

void JobLabel::learn(Text line) {
  Text rest = line;
  const bool bracketed = consume(rest, "[");
  const Text name = consume_while(rest, [](char c) { return is_word(c) || c == '-' || c == '.'; });
  if (name.empty() || !consume(rest, bracketed ? "] " : "> "))
    return;
  if (contains(rest, "(PR #")) // A mail's subject, such as "[llvm] [2/3] Add x (PR #1)".
    return;
  if (parse_progress(rest) || parse_lit_header(rest) || parse_lit_result(rest, false) ||
      parse_lit_banner(rest))
    label_ = line.substr(0, line.size() - rest.size() - 1);
}

Text JobLabel::strip(Text line) const {
  if (!label_.empty() && consume(line, label_))
    consume(line, " ");
  return line;
}

} // namespace culprit::parsing
