#include "parsers/text/margin.h"

namespace culprit::parsing {
namespace {

constexpr Text byte_order_mark = "\xEF\xBB\xBF"; // Of each piece in a log that was joined up.

/// In `shape`, 0 stands for any digit.
bool consume_shape(Text &text, Text shape) {
  if (text.size() < shape.size())
    return false;
  for (size_t i = 0; i < shape.size(); ++i)
    if (shape[i] == '0' ? !is_digit(text[i]) : text[i] != shape[i])
      return false;
  text.remove_prefix(shape.size());
  return true;
}

/// "2026-08-27T04:31:09.41Z ", "04:31:09 " and the same in brackets.
bool consume_timestamp(Text &line) {
  Text rest = line;
  const bool bracketed = consume(rest, "[");
  if (consume_shape(rest, "0000-00-00") && !consume(rest, "T") && !consume(rest, " "))
    return false;
  if (!consume_shape(rest, "00:00:00"))
    return false;
  consume_while(rest, [](char c) { return is_digit(c) || contains(".,:+-Z", {&c, 1}); });
  if ((bracketed && !consume(rest, "]")) || !(consume(rest, " ") || rest.empty()))
    return false;
  line = rest;
  return true;
}

/// lld's ">>> referenced by" and the ">>>>>>" that ends FileCheck's dump are not quoting.
bool consume_quote(Text &line) {
  Text rest = line;
  const size_t depth = consume_while(rest, [](char c) { return c == '>'; }).size();
  if (depth == 0 || depth > 2)
    return false;
  consume(rest, " ");
  line = rest;
  return true;
}

/// MSBuild's "12>".
bool consume_node(Text &line) {
  Text rest = line;
  consume_while(rest, is_blank);
  if (consume_while(rest, is_digit).empty() || !consume(rest, ">"))
    return false;
  line = rest;
  return true;
}

/// Docker's "#12 3.456 ", a step and its time.
bool consume_docker_step(Text &line) {
  Text rest = line;
  for (const Text lead : {"#", " ", "."})
    if (!consume(rest, lead) || consume_while(rest, is_digit).empty())
      return false;
  if (!consume(rest, " ") && !rest.empty())
    return false;
  line = rest;
  return true;
}

/// `gh run view --log` puts the job and the step, each ended by a tab, before the timestamp.
void consume_job(Text &line) {
  const size_t tab = line.substr(0, 100).find('\t');
  if (tab == npos || tab == 0)
    return;
  Text rest = after(line.substr(tab + 1), "\t");
  consume(rest, byte_order_mark);
  if (consume_timestamp(rest))
    line = rest;
}

} // namespace

Text strip_margin(Text line) {
  consume_job(line);
  // The two labels are those of GitHub Actions and MacPorts.
  while (!line.empty() && !is_letter(line.front()) &&
         (consume_quote(line) || consume_timestamp(line) || consume_node(line) ||
          consume_docker_step(line) || consume(line, "##[error]") ||
          consume(line, ":info:build ") || consume(line, byte_order_mark))) {
  }
  return line;
}

} // namespace culprit::parsing
