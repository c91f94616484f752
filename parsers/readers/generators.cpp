#include "parsers/readers/generators.h"

#include <set>

namespace culprit::parsing {
namespace {
constexpr size_t files_kept = 200;

/// CMake wraps its message at a width that the paths in it use up, so the lines are joined again.
std::string first_paragraph(Lines lines) {
  std::string paragraph;
  for (const Line &line : lines) {
    if (line.text.empty() || line.has(clue::CMake) ||
        starts_with_any(line.text, {"Call Stack", "-- "}))
      break;
    (paragraph += ' ') += line.text;
  }
  return paragraph;
}

Failure sphinx_failure(Lines lines, const Line *key, Text message) {
  for (const Text level : {"WARNING: ", "ERROR: "})
    consume(message, level);
  Failure failure = failure_at(FailureKind::Docs, lines, key, 1);
  failure.summary = "Sphinx: " + brief(message);
  failure.cause = mask(before(message, " [")); // Newer versions name the warning's type.
  return failure;
}
} // namespace

std::vector<Failure> read_cmake(Lines lines) {
  static const Pattern error(
      R"(CMake Error(?: \(dev\))?(?: at (.+?):(\d+)| in (.+):$|: (.*)| at ))");
  std::vector<Failure> failures;
  std::set<Text> files;
  for (const Line &line : lines) {
    const auto found = line.has(clue::CMake) ? error.search(line.text) : std::nullopt;
    if (!found || files.size() == files_kept)
      continue;
    const Text file = (*found)[1].empty() ? (*found)[3] : (*found)[1];
    if (!files.insert(file).second)
      continue;
    Failure failure = failure_at(FailureKind::Configure, lines, &line);
    locate(failure, {file, leading_number((*found)[2])});
    const std::string message = (*found)[4].empty()
                                    ? first_paragraph(lines_from(lines, &line + 1, 6))
                                    : std::string((*found)[4]);
    failure.summary = message.empty() ? "CMake failed" : "CMake: " + brief(message);
    failure.cause = mask(message);
    failures.push_back(std::move(failure));
  }
  return failures;
}

std::vector<Failure> read_sphinx(Lines lines, bool known_fatal) {
  static const Pattern document(R"(^(\S+\.(?:rst|md)):(?:(\d+)?:)? ?(.+))");
  static const Pattern fatal(R"(^Warning, treated as error|^build finished with problems)"
                             R"(|^(?:Sphinx|Extension|Configuration) error)");
  if (find_text(lines, clue::Docs, {"build succeeded, "}))
    return {};
  const Line *verdict = find_match(lines, clue::Docs, fatal);
  std::vector<Failure> failures;
  std::set<Text> files;
  for (const Line &line : lines) {
    const auto found = line.has(clue::Docs) ? document.search(line.text) : std::nullopt;
    const bool counts = found && (verdict || contains_any(line.text, {"ERROR: ", "CRITICAL: "}) ||
                                  (known_fatal && contains(line.text, "WARNING: ")));
    if (!counts || files.size() == files_kept || !files.insert((*found)[1]).second)
      continue;
    failures.push_back(sphinx_failure(lines, &line, (*found)[3]));
    locate(failures.back(), {(*found)[1], leading_number((*found)[2])});
  }
  if (failures.empty() && verdict)
    failures.push_back(sphinx_failure(lines, verdict, next_text(lines, verdict)));
  return failures;
}

} // namespace culprit::parsing
