#include "parsers/readers/output.h"

#include "parsers/layout/lit_lines.h"
#include "parsers/readers/diagnostic.h"

namespace culprit::parsing {
namespace {
constexpr Clues evidence = ~(clue::Trouble | clue::Located | clue::Warning | clue::Marker |
                             clue::Piped | clue::Echo | clue::Command | clue::Frame);

/// "12: text" in FileCheck's input dump.
bool consume_dump_number(Text &text) {
  Text rest = text;
  if (consume_while(rest, is_digit).empty() || !consume(rest, ":") ||
      (!rest.empty() && rest.front() != ' '))
    return false;
  text = trim(rest);
  return true;
}

/// "next:43'0   X~~~ error: no match found"
bool is_dump_marker(Text text) {
  const Text kind = consume_while(text, is_letter);
  return consume(text, ":") &&
         is_any(kind, {"check", "next", "same", "not", "dag", "label", "empty", "count"}) &&
         (consume_number(text) || text.starts_with("imp"));
}

/// "  42 | source" and "     | ^~~~"
bool is_numbered_source(Text text) {
  consume_while(text, [](char c) { return is_digit(c) || c == ' '; });
  return text.starts_with("| ");
}

/// "#12 0x55e1..."
bool is_frame(Text text) {
  return consume(text, "#") && consume_number(text) && text.starts_with(" 0x");
}

bool is_caret(Text text) {
  return !text.empty() && text.find_first_not_of("^~ ") == npos && contains(text, "^");
}

bool is_trace(Text text) {
  return text.starts_with("+ ") || (text.starts_with('*') && parse_lit_banner(text)) ||
         text.starts_with("# executed command: ") || text.starts_with("$ \"") ||
         text.starts_with("FileCheck command line: ");
}

/// Refines the clues of a line that is a diagnostic. The message of a note or a warning may quote
/// anything, and is evidence of nothing.
Clues diagnostic_clues(const Diagnostic &diagnostic, Clues literal) {
  switch (diagnostic.severity) {
  case Severity::Error:
    if (is_check_error(diagnostic.message))
      return clue::CheckError;
    return clue::Error | (literal & ~(clue::Link | clue::Docs | clue::Network | clue::Assertion));
  case Severity::Warning:
    return clue::Warning;
  case Severity::Note:
    return is_check_note(diagnostic.message) ? clue::CheckNote : clue::Located;
  default:
    return literal;
  }
}
} // namespace

Clues Output::label(Text text, bool guttered) {
  const Clues previous = stored_.empty() ? 0 : stored_.back().clues;
  // The internal shell marks a nested lit run as it does any command's output.
  const bool starts_run = text.starts_with("-- Testing: ") && !(previous & clue::CheckNote);
  in_nested_run_ = guttered && (in_nested_run_ || starts_run);
  if (in_nested_run_)
    return clue::Echo;
  if (is_caret(text)) {
    // What a caret points into is source, unless a paste has lost the empty line between.
    if (!stored_.empty() && !(previous & (clue::Piped | clue::CheckError | clue::CheckNote)))
      stored_.back().clues = clue::Echo;
    return clue::Echo;
  }
  if (is_dump_marker(text))
    return clue::Marker;
  const bool dumped = consume_dump_number(text);
  if (dumped || ((previous & clue::CheckNote) && !text.starts_with("<stdin>:")))
    return clue::Piped | (find_clues(text) & (clue::Assertion | clue::Crash | clue::Sanitizer |
                                              clue::Verify | clue::Trouble | clue::Disk));
  if (is_numbered_source(text) || text.starts_with("[  DEATH   ]")) // What a death test expects.
    return clue::Echo;
  if (is_frame(text))
    return clue::Frame | (contains(text, "PrintStackTrace") ? clue::Crash : Clues());

  Clues clues = find_clues(text);
  if (guttered)
    clues &= ~(clue::RunLine | clue::Status);
  if (clues & clue::RunLine)
    return clue::RunLine | clue::Command;
  if (is_trace(text))
    return clue::Command;
  if (const auto diagnostic = clues & clue::Located ? parse_diagnostic(text) : std::nullopt)
    clues = diagnostic_clues(*diagnostic, clues);
  if ((previous & clue::CheckError) && !(clues & (clue::CheckError | clue::CheckNote)))
    return clue::Echo;
  return clues;
}

void Output::add(const RawLine &line, Text body, Clues role) {
  Text unindented = body;
  consume_while(unindented, is_blank);
  const bool guttered = consume(unindented, "# |");
  if (guttered) {
    consume(unindented, " ");
    body = unindented;
  }
  const Clues clues = role ? role : label(trim(body), guttered);
  stored_.push_back(
      {static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(line.text.size()),
       static_cast<std::uint32_t>(line.text.size() - body.size()), clues, line.number, line.cut});
  text_ += line.text;
  clues_ |= clues;
}

void Output::drop_last() {
  if (!stored_.empty())
    stored_.pop_back();
}

void Output::clear() {
  text_.clear();
  stored_.clear();
  clues_ = 0;
  in_nested_run_ = false;
}

bool Output::thin() {
  constexpr size_t edge_lines = 40, context_lines = 12;
  const size_t line_bytes = std::max<size_t>(byte_limit_ / (8 * edge_lines), 1);
  Output kept(byte_limit_ / 2);
  bool complete = true;
  size_t wanted_until = edge_lines;
  for (size_t i = 0; i < stored_.size(); ++i) {
    Stored line = stored_[i];
    const bool is_evidence = (line.clues & evidence) != 0;
    if (is_evidence)
      wanted_until = std::max(wanted_until, i + context_lines);
    if (i + edge_lines < stored_.size() && (i >= wanted_until || kept.full())) {
      complete &= !is_evidence;
      continue;
    }
    const Text text = Text(text_).substr(line.start, line.size).substr(0, line_bytes);
    line.start = static_cast<std::uint32_t>(kept.text_.size());
    line.size = static_cast<std::uint32_t>(text.size());
    line.body = std::min(line.body, line.size);
    kept.text_ += text;
    kept.stored_.push_back(line);
  }
  text_ = kept.text_;
  stored_ = kept.stored_;
  return complete;
}

std::vector<Line> Output::lines() const {
  std::vector<Line> lines;
  lines.reserve(stored_.size());
  for (const Stored &line : stored_) {
    const Text raw = Text(text_).substr(line.start, line.size);
    const Text body = raw.substr(line.body);
    Text text = trim(body);
    if (line.clues & clue::Piped)
      consume_dump_number(text);
    lines.push_back({raw, body, text, line.number, line.clues, line.cut});
  }
  return lines;
}

} // namespace culprit::parsing
