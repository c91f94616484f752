#include "parsers/readers/custom.h"

namespace culprit::parsing {

std::optional<Failure> read_custom(Lines lines, std::span<const Rule> rules) {
  for (const Rule &rule : rules) {
    for (const Line &line : lines) {
      const auto match =
          line.has(clue::Echo | clue::Command) ? std::nullopt : rule.match(line.text);
      if (!match)
        continue;
      Failure failure = failure_at(rule.kind(), lines, &line, 4);
      locate(failure, {match->file, leading_number(match->line)});
      failure.summary = rule.summary().empty() ? brief(line.text) : rule.summary();
      failure.advice = rule.advice();
      failure.cause = "rule " + rule.name();
      if (!match->cause.empty())
        failure.cause += ": " + squeeze(match->cause);
      return failure;
    }
  }
  return std::nullopt;
}

} // namespace culprit::parsing
