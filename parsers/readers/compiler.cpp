#include "parsers/readers/compiler.h"

#include <fmt/core.h>

#include <map>
#include <unordered_set>

namespace culprit::parsing {
namespace {
constexpr size_t files_kept = 200;

/// Drops "[-Werror,-Wunused]" and MSBuild's "[project.vcxproj]".
Text without_tags(Text message) {
  while (message.ends_with(']')) {
    const size_t open = message.rfind(" [");
    if (open == npos || !(message.substr(open).starts_with(" [-") || message.ends_with("proj]")))
      break;
    message = message.substr(0, open);
  }
  return message;
}

struct Family {
  Text name;
  Pattern wordings; ///< One group for each wording, which captures the subject.
};

/// MSVC's C2220 only announces that the next warning is fatal.
Text message_of(Lines lines, const Line &line, const Diagnostic &diagnostic) {
  if (contains(line.text, "error C2220"))
    if (const Line *warning = find_line(lines_from(lines, &line, 8), clue::Warning))
      if (const auto real = parse_diagnostic(warning->text))
        return real->message;
  return diagnostic.message;
}

/// The lines above an error that say how the compiler came to it.
size_t context_above(Lines lines, const Line *error) {
  size_t count = 0;
  for (const Lines above = lines_before(lines, error, 6); count < above.size(); ++count)
    if (!contains_any(above[above.size() - 1 - count].text,
                      {"ncluded from ", ": In ", "required from ", "required by "}))
      break;
  return count;
}
} // namespace

std::string compiler_cause(Text message) {
  // In each, Clang's wording, then GCC's, then MSVC's.
  static const Family families[] = {
      {"undeclared",
       Pattern(
           R"(^(?:use of undeclared identifier|unknown type name) '([^']+)')"
           R"(|^'([^']+)' (?:was not declared|has not been declared|undeclared|does not name a type))"
           R"(|^'([^']+)': (?:undeclared identifier|identifier not found))")},
      {"no member", Pattern(R"(^no (?:member|type|template) named '([^']+)' in )"
                            R"(|has no member named '([^']+)')"
                            R"(|^'([^']+)':? is not a member of)")},
      {"no header", Pattern(R"(^'([^']+)' file not found)"
                            R"(|^(\S+): No such file or directory)"
                            R"(|^Cannot open include file: '([^']+)')")},
      {"no overload", Pattern(R"(^no matching (?:member )?function for call to '([^'(<]+))"
                              R"(|^'([^']+)': (?:no matching overloaded|function does not take))")},
      {"unused",
       Pattern(R"(^unused (?:variable|function) '([^']+)')"
               R"(|^'(?:[^'(]* )?([^'( ]+)[^']*' defined but not used)"
               R"(|^'([^']+)': (?:unreferenced local|local variable is initialized but not))")},
  };
  std::string masked = mask(before(without_tags(message), "; did you mean"));
  for (const Family &family : families)
    if (const auto found = family.wordings.search(masked))
      for (const Text subject : std::span(*found).subspan(1))
        if (!subject.empty())
          return fmt::format("{}: {}", family.name, last_part(subject, ":"));
  return masked;
}

std::vector<Failure> read_diagnostics(Lines lines, Clues wanted) {
  std::vector<Failure> failures;
  std::map<Text, std::pair<size_t, int>> files; // The file's failure, and its count of errors.
  std::unordered_set<Text> seen; // MSBuild repeats every error in its closing summary.
  for (const Line &line : lines) {
    const auto diagnostic = line.has(wanted) ? parse_diagnostic(line.text) : std::nullopt;
    if (!diagnostic || contains(line.text, "error MSB") || !seen.insert(line.text).second)
      continue;
    if (const auto known = files.find(diagnostic->at.file); known != files.end()) {
      ++known->second.second;
      continue;
    }
    if (files.size() == files_kept)
      continue;
    files[diagnostic->at.file] = {failures.size(), 1};
    const bool tablegen = diagnostic->at.file.ends_with(".td");
    Failure failure = failure_at(tablegen ? FailureKind::TableGen : FailureKind::Compile, lines,
                                 &line, context_above(lines, &line));
    locate(failure, diagnostic->at);
    const Text message = message_of(lines, line, *diagnostic);
    failure.summary = fmt::format("{}: {}", base_name(failure.file), brief(without_tags(message)));
    failure.cause = compiler_cause(message);
    failures.push_back(std::move(failure));
  }
  for (const auto &[file, found] : files)
    if (found.second > 1)
      failures[found.first].summary += fmt::format(" (and {} more)", found.second - 1);
  return failures;
}

} // namespace culprit::parsing
