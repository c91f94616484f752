#include "server/triage/check_update.h"

#include "parsers/text/mask.h"
#include "server/triage/shell.h"
#include "storage/records/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace culprit {
namespace {

using namespace parsing;

/// How a script is told to use the tools in `build`. Empty if it has to find them on the PATH.
Text tool_option(Text script, Text utc_args) {
  static constexpr std::pair<Text, Text> options[] = {
      {"update_test_checks.py", "--opt-binary build/bin/opt"},
      {"update_analyze_test_checks.py", "--opt-binary build/bin/opt"},
      {"update_llc_test_checks.py", "--llc-binary build/bin/llc"},
      {"update_mir_test_checks.py", "--llc-binary build/bin/llc"},
      {"update_cc_test_checks.py", "--llvm-bin build/bin"},
      {"update_mc_test_checks.py", "--llvm-mc-binary build/bin/llvm-mc"},
      {"update_mca_test_checks.py", "--llvm-mca-binary build/bin/llvm-mca"}};
  for (const auto &[name, option] : options)
    if (base_name(script) == name && !has(utc_args, "--tool"))
      return option;
  return "";
}

Text line_at(Text text, int number) {
  for (int line = 1; line < number && !text.empty(); ++line)
    text = after(text, "\n");
  return before(text, "\n");
}

/// A check as it stands in the file: `; CHECK-COUNT-2: ret` has the marker `; `.
struct Spelling {
  std::string marker, directive;
};

std::optional<Spelling> spelling_in(Text line, Text directive) {
  const size_t at = line.find(directive);
  if (at == npos || !has(line.substr(at), ":"))
    return std::nullopt;
  // A check may follow code on its line.
  const Text lead = line.substr(0, at);
  const Text marker = last_part(parsing::trim(lead), " \t");
  return Spelling{std::string(marker) + (marker.empty() || lead.ends_with(marker) ? "" : " "),
                  std::string(before(line.substr(at), ":"))};
}

Text usual_marker(Text path) {
  if (path.ends_with(".ll"))
    return "; ";
  if (ends_with_any(lowercase(path), {".f", ".f90"}))
    return "! ";
  return ends_with_any(path, {".mir", ".s", ".test", ".txt", ".yaml", ".py"}) ? "# " : "// ";
}

Spelling spelling_of(const Check &check, const Failure &failure, const CheckFile &file) {
  if (auto spelling = spelling_in(line_at(file.text, *check.line), check.directive))
    return *spelling;
  for (const Text line : split(failure.excerpt, "\n")) // FileCheck echoes the line.
    if (!has(line, "error:") && line.ends_with(check.expected))
      if (auto spelling = spelling_in(line, check.directive))
        return *spelling;
  return {std::string(usual_marker(file.path)), check.directive};
}

/// A pattern that matches just `output`.
std::string literal(Text output) {
  std::string pattern = squeeze(output);
  replace_all(pattern, "{{", R"({{\{\{}})");
  replace_all(pattern, "[[", R"({{\[\[}})");
  return pattern;
}

/// FileCheck guesses even when the output is a tool's complaint, or has addresses that change from
/// run to run. A guess is worth copying only if it is a variant of what was expected.
bool is_variant(const Check &check) {
  static const RE2 pattern_syntax(R"(\[\[.*?\]\]|\{\{.*?\}\})", RE2::Latin1);
  static const RE2 address(R"(0x[0-9a-f]{12}\b)", RE2::Latin1);
  std::string expected = check.expected;
  const bool has_patterns = RE2::GlobalReplace(&expected, pattern_syntax, " ") > 0;
  int shared = 0;
  int others = 0;
  for_each_name(expected, [&](Text name) { ++(has(check.actual, name) ? shared : others); });
  const bool alike = shared >= others || common_start(expected, check.actual) >= 2 ||
                     common_end(expected, check.actual) >= 2;
  return alike && (has_patterns || check.actual.size() <= 2 * expected.size() + 10) &&
         !RE2::PartialMatch(check.actual, address);
}

/// The same edit at several lines is told once, as the words before and after their numbers.
struct Edit {
  std::string start, end;
  std::vector<int> lines;
};

std::optional<Edit> edit_for(const Check &check, const Failure &failure, const CheckFile &file) {
  constexpr size_t longest = 300;
  if (!check.line || check.directive.empty() || check.actual.size() > longest ||
      (check.actual.empty() && !check.intruding))
    return std::nullopt;
  const auto [marker, directive] = spelling_of(check, failure, file);
  Text prefix = check.directive;
  if (check.intruding && prefix.ends_with("-NOT"))
    return Edit{"remove or narrow ", ", which forbids " + code_span(check.actual)};
  if (check.intruding && (consume_suffix(prefix, "-NEXT") || consume_suffix(prefix, "-EMPTY"))) {
    const std::string added = check.actual.empty() ? "-EMPTY:" : "-NEXT: " + literal(check.actual);
    return Edit{fmt::format("add {} before ", code_span(marker + std::string(prefix) + added))};
  }
  if (!is_variant(check) || directive.ends_with("-COUNT")) // The count is not known.
    return std::nullopt;
  const std::string pattern = has(directive, "{LITERAL}") ? check.actual : literal(check.actual);
  return Edit{"change ",
              fmt::format(" to {} (FileCheck's closest match{})",
                          code_span(marker + directive + ": " + pattern),
                          has(check.expected, "[[") ? ", with the variables put back" : "")};
}

} // namespace

std::string update_command(const CheckFile &file, const HasPath &has_path) {
  static const RE2 note(
      R"(NOTE: Assertions have been autogenerated by ((?:\w[\w-]*/)*update_\w+\.py)(\s.*|$))",
      RE2::Latin1);
  if (!is_pastable(file.path) || file.path.starts_with('-'))
    return "";
  std::vector<std::string> commands;
  std::string script;
  std::string utc_args;
  for (Text rest = file.text; RE2::PartialMatch(before(rest, "\n"), note, &script, &utc_args);
       rest = after(rest, "\n")) {
    if (!has(script, "/"))
      script = "utils/" + script;
    if (!has_path(script)) // The note names it from the folder `llvm`.
      script = script.starts_with("utils/") ? "llvm/" + script : script;
    const Text option = tool_option(script, utc_args);
    add_once(commands, option.empty()
                           ? fmt::format(R"(PATH="$PWD/build/bin:$PATH" {} {})", script,
                                         shell_word(file.path))
                           : fmt::format("{} {} {}", script, option, shell_word(file.path)));
  }
  return fmt::to_string(fmt::join(commands, " &&\n"));
}

std::string describe_edits(const Failure &failure, const CheckFile &file) {
  constexpr size_t most_checks = 8;
  constexpr size_t most_edits = 3;
  std::vector<Edit> edits;
  size_t untold = failure.checks.size();
  for (size_t i = 0; i < std::min(failure.checks.size(), most_checks); ++i) {
    const Check &check = failure.checks[i];
    const std::optional<Edit> edit =
        check.file == failure.checks.front().file ? edit_for(check, failure, file) : std::nullopt;
    if (!edit)
      continue;
    auto same = std::ranges::find_if(edits, [&](const Edit &other) {
      return other.start == edit->start && other.end == edit->end;
    });
    if (same == edits.end() && edits.size() == most_edits)
      continue;
    if (same == edits.end())
      same = edits.insert(same, *edit);
    add_once(same->lines, *check.line);
    --untold;
  }
  std::vector<std::string> clauses;
  for (Edit &edit : edits) {
    std::ranges::sort(edit.lines);
    const int last = edit.lines.back();
    edit.lines.pop_back();
    clauses.push_back(edit.start +
                      (edit.lines.empty()
                           ? fmt::format("line {}", last)
                           : fmt::format("lines {} and {}", fmt::join(edit.lines, ", "), last)) +
                      edit.end);
  }
  if (!clauses.empty() && untold > 0)
    clauses.push_back("see the log for " +
                      count_of(static_cast<std::int64_t>(untold), "more check"));
  return fmt::to_string(fmt::join(clauses, "; "));
}

} // namespace culprit
