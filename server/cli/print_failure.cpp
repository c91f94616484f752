#include "server/cli/print_failure.h"

#include "parsers/text/decode.h"

#include <fmt/core.h>

namespace culprit {
namespace {
void add_row(std::string &out, std::string_view label, std::string_view value) {
  if (!value.empty())
    out += fmt::format("  {:<10}{}\n", label, printable(value));
}

/// The bytes of a character that moves the cursor, starts an escape or reorders text, else 0.
size_t control_size(std::string_view text) {
  const auto byte = [&](size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  if ((byte(0) < 0x20 && byte(0) != '\t' && byte(0) != '\n') || byte(0) == 0x7F)
    return 1;
  if (byte(0) == 0xC2 && byte(1) < 0xA0) // U+0080 to U+009F
    return 2;
  const bool embedding = byte(1) == 0x80 && byte(2) >= 0xAA && byte(2) <= 0xAE; // U+202A to U+202E
  const bool isolate = byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9;   // U+2066 to U+2069
  return byte(0) == 0xE2 && (embedding || isolate) ? 3 : 0;
}
} // namespace

std::string printable(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string out;
  for (std::string_view rest = valid; !rest.empty();) {
    const size_t control = control_size(rest);
    out += control ? "\uFFFD" : rest.substr(0, 1);
    rest.remove_prefix(control ? control : 1);
  }
  return out;
}

std::string describe(const Report &report) {
  std::string out = "report\n";
  if (report.pr)
    add_row(out, "PR",
            fmt::format("#{}{}{}", *report.pr, report.title.empty() ? "" : " ", report.title));
  add_row(out, "builder", report.builder);
  add_row(out, "worker", report.worker);
  add_row(out, "step", report.step);
  add_row(out, "build", report.url);
  return out;
}

std::string describe(const Failure &failure) {
  const std::string &subject = !failure.test.empty()   ? failure.test
                               : !failure.file.empty() ? failure.file
                                                       : failure.target;
  std::string out =
      fmt::format("{}{}{}\n  {}\n", to_string(failure.kind), subject.empty() ? "" : ": ",
                  printable(subject), printable(failure.summary));
  add_row(out, "at",
          failure.line ? fmt::format("{}:{}", failure.file, *failure.line) : failure.file);
  add_row(out, "target", failure.target);
  if (!failure.test.empty())
    add_row(out, "command", failure.command);
  add_row(out, "advice", failure.advice);
  add_row(out, "signature", failure.signature);
  const std::string excerpt = printable(failure.excerpt);
  for (size_t start = 0; start < excerpt.size();) {
    const size_t end = std::min(excerpt.find('\n', start), excerpt.size());
    out += fmt::format("  | {}\n", std::string_view(excerpt).substr(start, end - start));
    start = end + 1;
  }
  return out;
}

} // namespace culprit
