// evidence.h - What all readers do: find a line, and start a failure from it.
#pragma once
#include "parsers/failure.h"
#include "parsers/readers/diagnostic.h"
#include "parsers/readers/output.h"
#include "parsers/text/mask.h"
#include "parsers/text/pattern.h"

namespace culprit::parsing {

/// The first line with any of `clues` that satisfies `wanted`, or null.
template <class Predicate> const Line *find_line(Lines lines, Clues clues, Predicate wanted) {
  for (const Line &line : lines)
    if (line.has(clues) && wanted(line))
      return &line;
  return nullptr;
}

const Line *find_line(Lines lines, Clues clues);
/// ... whose text holds one of `parts`.
const Line *find_text(Lines lines, Clues clues, Texts parts);
/// ... in whose text `pattern` is found.
const Line *find_match(Lines lines, Clues clues, const Pattern &pattern);

/// At most `count` lines, from `line` on. `line` is one of `lines`, or just past them.
Lines lines_from(Lines lines, const Line *line, size_t count = npos);
/// At most `count` lines that end just before `line`.
Lines lines_before(Lines lines, const Line *line, size_t count = npos);
/// The text of the first line after `line` that has any, or none.
Text next_text(Lines lines, const Line *line);

/// Calls the readers in turn until one finds a failure.
template <class... Readers> std::optional<Failure> first_of(Readers... readers) {
  std::optional<Failure> found;
  static_cast<void>((... || (found = readers()).has_value()));
  return found;
}

constexpr size_t excerpt_lines = 20;

/// Adds the lines' bodies to an excerpt, leaving out lit's framing and repeats.
void append_excerpt(std::string &excerpt, Lines lines);

/// A failure whose key line is `key`, with an excerpt from `lead` lines before it.
Failure failure_at(FailureKind kind, Lines lines, const Line *key, size_t lead = 0);

void locate(Failure &failure, const Location &at);

/// The line that best says what went wrong where no reader knows the tool, or null.
const Line *find_complaint(Lines lines);

/// Sets the summary and the cause from such a line.
void explain_by(Failure &failure, const Line &complaint);

} // namespace culprit::parsing
