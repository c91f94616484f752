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

std::optional<Failure> read_sphinx(Lines lines, bool known_fatal) {
  static const Pattern document(R"(^(\S+\.(?:rst|md)):(?:(\d+)?:)? ?(.+))");
  static const Pattern fatal(
      R"(^Warning, treated as error|with warnings treated as errors|^(?:Sphinx|Extension|Configuration) error)");
  const Line *verdict = find_match(lines, clue::Docs, fatal);
  const Line *key = find_line(lines, clue::Docs, [&](const Line &line) {
    return document.found_in(line.text) &&
           (verdict || contains_any(line.text, {"ERROR: ", "CRITICAL: ", "SEVERE: "}) ||
            (known_fatal && contains(line.text, "WARNING: ")));
  });
  if (!key && !verdict)
    return std::nullopt;
  Failure failure = failure_at(FailureKind::Docs, lines, key ? key : verdict, 1);
  Text message = verdict ? next_text(lines, verdict) : Text();
  if (const auto found = key ? document.search(key->text) : std::nullopt) {
    locate(failure, {(*found)[1], leading_number((*found)[2])});
    message = (*found)[3];
  }
  for (const Text level : {"WARNING: ", "ERROR: "})
    consume(message, level);
  failure.summary = "Sphinx: " + brief(message);
  failure.cause = mask(before(message, " [")); // Newer versions name the warning's type.
  return failure;
}

} // namespace culprit::parsing
