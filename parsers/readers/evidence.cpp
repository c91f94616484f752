#include "parsers/readers/evidence.h"

#include "parsers/layout/lit_lines.h"
#include "parsers/readers/compiler.h"

namespace culprit::parsing {
namespace {
constexpr size_t excerpt_line_bytes = 300;

/// Says that something failed, but not what.
bool is_afterword(Text text) {
  if (contains(text, "llvm-lit: ")) // A traceback's last line says more than lit's lead-in.
    return !contains(text, " fatal: ") || contains(text, "Traceback");
  return contains_any(text, {"command failed with exit", "build stopped", "ailed with exit code",
                             "error generated", ": *** [", "Failed Tests", "returned non-zero exit",
                             "error MSB"}) ||
         starts_with_any(text, {"-- ", "Failed:", "Failed ", "Expectedly Failed"});
}
} // namespace

const Line *find_line(Lines lines, Clues clues) {
  return find_line(lines, clues, [](const Line &) { return true; });
}

const Line *find_text(Lines lines, Clues clues, Texts parts) {
  return find_line(lines, clues, [&](const Line &line) { return contains_any(line.text, parts); });
}

const Line *find_match(Lines lines, Clues clues, const Pattern &pattern) {
  return find_line(lines, clues, [&](const Line &line) { return pattern.found_in(line.text); });
}

Lines lines_from(Lines lines, const Line *line, size_t count) {
  const Lines rest = lines.subspan(line - lines.data());
  return rest.first(std::min(count, rest.size()));
}

Lines lines_before(Lines lines, const Line *line, size_t count) {
  const Lines head = lines.first(line - lines.data());
  return head.last(std::min(count, head.size()));
}

Text next_text(Lines lines, const Line *line) {
  for (const Line &next : lines_from(lines, line + 1, 4))
    if (!next.text.empty())
      return next.text;
  return {};
}

void append_excerpt(std::string &excerpt, Lines lines) {
  Text previous;
  for (const Line &line : lines) {
    if (line.text.empty() && !line.has(clue::Piped))
      continue;
    if (line.body == previous || is_lit_framing(line.text))
      continue;
    previous = line.body;
    if (!excerpt.empty())
      excerpt += '\n';
    excerpt += shorten(line.body, excerpt_line_bytes);
  }
}

Failure failure_at(FailureKind kind, Lines lines, const Line *key, size_t lead) {
  Failure failure{.kind = kind, .key_line = std::string(key->raw), .log_line = key->number};
  append_excerpt(failure.excerpt, lines_before(lines, key, lead));
  append_excerpt(failure.excerpt, lines_from(lines, key, excerpt_lines));
  return failure;
}

void locate(Failure &failure, const Location &at) {
  failure.file = at.file;
  failure.line = at.line;
}

const Line *find_complaint(Lines lines) {
  static const Pattern strong(
      R"((?:^|[ :\]])(?:[Ee]rror|ERROR|[Ff]atal|FATAL)(?: [A-Z]+\d+)?:|^[\w.]+(?:Error|Exception): )"
      R"(|command not found|is not recognized as|Unknown command line)");
  const auto usable = [](const Line &line) {
    return !line.has(clue::Piped) && !is_afterword(line.text);
  };
  const Line *line = find_line(lines, clue::Trouble, [&](const Line &candidate) {
    return strong.found_in(candidate.text) && usable(candidate);
  });
  return line ? line : find_line(lines, clue::Trouble, usable);
}

void explain_by(Failure &failure, const Line &complaint) {
  if (const auto diagnostic = parse_diagnostic(complaint.text)) {
    failure.summary = brief(complaint.text);
    failure.cause = compiler_cause(diagnostic->message);
    return;
  }
  // The shells word this differently, and tools put their own path before "error:".
  static const Pattern missing(
      R"(([^\s'":]+)['"]?(?:: (?:command )?not found| is not recognized as))");
  if (const auto found = missing.search(complaint.text)) {
    failure.summary = cite(base_name((*found)[1])) + " was not found";
    failure.cause = "not found: " + mask((*found)[1]);
    return;
  }
  const Text message = after(complaint.text, "error: ");
  failure.summary = brief(complaint.text);
  failure.cause = mask(message.empty() ? complaint.text : message);
}

} // namespace culprit::parsing
