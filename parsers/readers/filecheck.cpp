#include "parsers/readers/filecheck.h"

#include "parsers/readers/check_summary.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {
constexpr size_t check_text_bytes = 1000;
constexpr size_t variables_kept = 16;

/// The line that FileCheck echoes under `header`, unless the log has lost it.
const Line *echo_of(Lines lines, const Line *header) {
  const Lines next = lines_from(lines, header + 1, 1);
  if (next.empty() || !next[0].has(clue::Echo | clue::Piped) || next[0].cut ||
      is_any(next[0].text, {"^", "...", "[...]"}))
    return nullptr;
  return next.data();
}

/// Fills the pattern from "; CHECK-NEXT: pattern", and the directive if the error has none.
void read_pattern(Check &check, Text echo) {
  if (consume(echo, "-implicit-check-not='")) {
    consume_suffix(echo, "'");
    check.expected = shorten(echo, check_text_bytes);
    return;
  }
  size_t start = check.directive.empty() ? npos : echo.find(before(check.directive, "{"));
  if (start == npos) {
    static const Pattern directive(R"(([A-Za-z][\w-]*(?:\{[A-Z, ]+\})?):)");
    const auto found = directive.search(echo);
    if (!found)
      return;
    start = (*found)[1].data() - echo.data();
    if (check.directive.empty())
      check.directive = (*found)[1];
  }
  check.expected = shorten(trim(after(echo.substr(start), ":")), check_text_bytes);
}

void read_note(Check &check, Text message, const Line *echo) {
  if (consume(message, "with \"")) {
    consume_suffix(message, "\"");
    if (check.variables.size() < variables_kept)
      check.variables.push_back(
          shorten(fmt::format("{}={}", before(message, "\""), after(message, "equal to \"")), 200));
    return;
  }
  const bool intruding = starts_with_any(message, {"non-matching line", "found here"});
  if (!echo || check.intruding || !(intruding || message.starts_with("possible intended")))
    return;
  check.actual = shorten(echo->text, check_text_bytes);
  check.intruding = intruding;
}

Check read_error(Lines lines, const Line *error, const Diagnostic &diagnostic) {
  Check check{.file = std::string(diagnostic.at.file),
              .line = diagnostic.at.line,
              .column = diagnostic.at.column};
  Text message = diagnostic.message;
  const Text directive = before(message, ": ");
  if (directive.size() < message.size() && !contains(directive, " ")) {
    check.directive = directive;
    message = after(message, ": ");
  }
  check.message = message;
  if (const Line *echo = echo_of(lines, error))
    read_pattern(check, echo->text);
  return check;
}

/// The dump's first mark of an error: "next:43'0   X~~~ error: no match found".
const Line *find_error_marker(Lines lines) { return find_text(lines, clue::Marker, {" error: "}); }

/// The first error with its notes, then the input around the place where it failed.
std::string check_excerpt(Lines lines, const Line *error) {
  const Lines rest = lines_from(lines, error + 1, excerpt_lines);
  const auto end = std::ranges::find_if(
      rest, [](const Line &line) { return !line.has(clue::CheckNote | clue::Echo | clue::Piped); });
  std::string excerpt;
  append_excerpt(excerpt, lines_from(lines, error, 1 + (end - rest.begin())));
  if (const Line *marker = find_error_marker(lines_from(lines, error))) {
    excerpt += "\n\nInput was:";
    const Line *first = lines_before(lines, marker, 3).data();
    for (const Line &line : lines_from(lines, first, 14))
      if (line.has(clue::Piped) || (line.has(clue::Marker) && !line.text.ends_with('~')))
        append_excerpt(excerpt, {&line, 1});
  }
  return excerpt;
}

/// The check file is the one argument that is neither an option nor an option's value.
Text check_file_of(const Line &command) {
  Text rest = after(command.text, "FileCheck command line:");
  Text previous;
  for (int index = 0; !(rest = trim(rest)).empty(); ++index) {
    const Text word = consume_while(rest, [](char c) { return !is_blank(c); });
    const bool is_value = previous.starts_with('-') && !contains(previous, "=") &&
                          ends_with_any(previous, {"prefix", "prefixes", "-file", "-not", "-D"});
    if (index > 0 && !word.starts_with('-') && !is_value && word.find_first_of("/\\.") != npos)
      return command.cut && rest.empty() ? Text() : word;
    previous = word;
  }
  return {};
}

Failure read_unstarted(Lines lines, const Line *error) {
  Failure failure = failure_at(FailureKind::FileCheck, lines, error, 8);
  if (!contains(error->text, "is empty")) {
    explain_by(failure, *error);
    return failure;
  }
  if (const Line *command =
          find_text(lines_from(lines, error, 8), clue::Command, {"FileCheck command line:"}))
    failure.file = check_file_of(*command);
  if (const Line *complaint = find_complaint(lines_before(lines, error))) {
    explain_by(failure, *complaint);
    failure.summary = "FileCheck got no input, after " + failure.summary;
    if (error - complaint > 8) {
      failure.excerpt.clear();
      append_excerpt(failure.excerpt, lines_from(lines, complaint, 8));
      append_excerpt(failure.excerpt, lines_from(lines, error, 2));
    }
  } else {
    failure.summary = "FileCheck got no input";
  }
  failure.cause = "empty input: " + failure.cause;
  return failure;
}

/// A paste that starts below the error still has its notes or its dump.
std::optional<Failure> read_remains(Lines lines) {
  const Line *key = find_error_marker(lines);
  if (!key)
    key =
        find_text(lines, clue::CheckNote, {"scanning from", "possible intended", "previous match"});
  if (!key)
    return std::nullopt;
  Failure failure = failure_at(FailureKind::FileCheck, lines, key, 3);
  for (const Line &line : lines)
    if (line.text.starts_with("Check file: ") && !line.cut)
      failure.file = after(line.text, ": ");
  if (key->has(clue::Marker) && !failure.file.empty())
    failure.line = leading_number(after(key->text, ":"));
  failure.summary = "a FileCheck directive failed, but the log lacks the error itself";
  return failure;
}
} // namespace

std::vector<Check> read_checks(Lines lines, size_t limit) {
  std::vector<Check> checks;
  bool takes_notes = false;
  for (const Line &line : lines) {
    if (!line.has(clue::CheckError | clue::CheckNote | clue::Located))
      continue;
    const auto diagnostic = parse_diagnostic(line.text);
    if (diagnostic && line.has(clue::CheckError)) {
      if (checks.size() == limit)
        break;
      checks.push_back(read_error(lines, &line, *diagnostic));
      takes_notes = true;
    } else if (diagnostic && line.has(clue::CheckNote) && takes_notes) {
      read_note(checks.back(), diagnostic->message, echo_of(lines, &line));
    } else {
      takes_notes = false; // With -v, the notes that follow are of a check that matched.
    }
  }
  return checks;
}

std::optional<Failure> read_filecheck(Lines lines, const std::vector<Check> &checks) {
  const Line *error = find_line(lines, clue::CheckError | clue::NoCheck);
  if (error && error->has(clue::NoCheck))
    return read_unstarted(lines, error);
  if (!error || checks.empty())
    return read_remains(lines);
  const Check &first = checks.front();
  return Failure{.kind = FailureKind::FileCheck,
                 .file = first.file,
                 .line = first.line,
                 .directive = first.directive,
                 .key_line = std::string(error->raw),
                 .summary = summarise_checks(checks),
                 .excerpt = check_excerpt(lines, error),
                 .cause = check_cause(first),
                 .log_line = error->number};
}

} // namespace culprit::parsing
