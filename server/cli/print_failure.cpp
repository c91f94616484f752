#include "server/cli/print_failure.h"

#include "storage/records/text.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Where an editor should jump to.
std::string location_of(const Failure &failure) {
  if (failure.file.empty())
    return failure.test.empty() ? failure.target : failure.test;
  std::string location = failure.file;
  if (failure.line)
    location += fmt::format(":{}", *failure.line);
  if (!failure.checks.empty() && failure.line && failure.checks.front().line == failure.line &&
      failure.checks.front().column)
    location += fmt::format(":{}", *failure.checks.front().column);
  return location;
}

} // namespace

std::string describe(const Report &report, const Terminal &terminal) {
  std::vector<std::string> parts;
  if (report.pr)
    parts.push_back(
        fmt::format("PR #{}{}{}", *report.pr, report.title.empty() ? "" : " ", report.title));
  for (const auto &[label, value] : {std::pair("builder ", &report.builder),
                                     {"worker ", &report.worker},
                                     {"step ", &report.step},
                                     {"", &report.url}})
    if (!value->empty())
      parts.push_back(label + *value);
  return terminal.note(fmt::format("from {}", fmt::join(parts, ", ")));
}

std::string describe(const Failure &failure, const Terminal &terminal) {
  const std::string location = location_of(failure);
  std::string out =
      terminal.error(fmt::format("{} [{}]", failure.summary, to_string(failure.kind)), location);
  std::string_view excerpt = failure.excerpt;
  parsing::consume_suffix(excerpt, "\n");
  if (!excerpt.empty())
    for (const std::string_view line : split(excerpt, "\n"))
      out += fmt::format("{} {}\n", terminal.paint(Colour::Faint, "    |"), printable(line));
  const auto note = [&](std::string_view label, const std::string &value) {
    if (!value.empty() && value != location)
      out += terminal.note(fmt::format("{}{}", label, value));
  };
  note("in the test ", failure.test);
  note("while building ", failure.target);
  note("the command was ", failure.test.empty() ? "" : failure.command);
  note("", failure.advice);
  note("its signature is ", failure.signature);
  return out;
}

} // namespace culprit
