#include "parsers/layout/lit_lines.h"

#include "parsers/text/pattern.h"

namespace culprit::parsing {
namespace {
struct KnownStatus {
  LitStatus status;
  Text label; ///< As the summary's lists spell it.
};

constexpr KnownStatus statuses[] = {
    {{"PASS", Outcome::Passed}, "Passed"},
    {{"UNSUPPORTED", Outcome::NotRun}, "Unsupported"},
    {{"XFAIL", Outcome::NotRun}, "Expectedly Failed"},
    {{"FAIL", Outcome::Failed}, "Failed"},
    {{"FAIL", Outcome::Failed}, "Failing"},
    {{"FLAKYPASS", Outcome::PassedOnRetry}, "Passed With Retry"},
    {{"FIXED", Outcome::Passed}, "Passed After Update"},
    {{"SKIPPED", Outcome::NotRun}, "Skipped"},
    {{"EXCLUDED", Outcome::NotRun}, "Excluded"},
    {{"TIMEOUT", Outcome::Failed}, "Timed Out"},
    {{"UNRESOLVED", Outcome::Failed}, "Unresolved"},
    {{"XPASS", Outcome::Failed}, "Unexpectedly Passed"},
    {{"XPASS", Outcome::Failed}, "Unexpected Passing"},
    {{"NOEXE", Outcome::Failed}, "Executable Missing"}, // llvm-test-suite's own two.
    {{"NOCHANGE", Outcome::NotRun}, "Executable Unchanged"},
};

/// Takes " (3 of 9)" or " (3 of 9, 2 of 3 attempts)" off the end of the test's name.
bool take_counter(LitResult &result) {
  const size_t open = result.test.rfind('(');
  if (open == npos || !result.test.ends_with(')'))
    return false;
  Text counter = result.test.substr(open + 1);
  const auto index = consume_number(counter);
  const auto total = index && consume(counter, " of ") ? consume_number(counter) : std::nullopt;
  if (!total)
    return false;
  if (consume(counter, ", ") && leading_number(counter) > 1 &&
      result.status.outcome == Outcome::Passed)
    result.status.outcome = Outcome::PassedOnRetry;
  result.index = *index;
  result.total = *total;
  result.test = trim(result.test.substr(0, open));
  return true;
}
} // namespace

std::optional<LitResult> parse_lit_result(Text text, bool cut) {
  const Text word = consume_while(text, is_upper);
  if (word.empty() || !consume(text, ": "))
    return std::nullopt;
  const auto *known = std::ranges::find(statuses, word, [](auto &s) { return s.status.word; });
  if (known == std::end(statuses) || !contains(text, ":: "))
    return std::nullopt;
  LitResult result{known->status, trim(text)};
  if (take_counter(result))
    return result;
  if (text.starts_with("LLDB (")) // A case inside one of LLDB's tests.
    return std::nullopt;
  result.test = before(result.test, " (");
  if (cut && result.test.size() == text.size() && !has_test_extension(text))
    result.test = {};
  return result;
}

std::optional<Text> parse_lit_banner(Text text) {
  const bool starred = !consume_while(text, [](char c) { return c == '*' || c == ' '; }).empty();
  if (!consume(text, "TEST '"))
    return std::nullopt;
  const size_t close = text.rfind("' FAILED");
  if (close != npos)
    return text.substr(0, close);
  if (!starred || contains(text, "' RESULTS"))
    return std::nullopt;
  return contains(text, "'") ? before(text, "'") : Text();
}

std::optional<int> parse_lit_header(Text text) {
  return consume(text, "-- Testing: ") ? leading_number(text) : std::nullopt;
}

std::optional<LitStatus> parse_lit_list_heading(Text text) {
  if (!text.ends_with("):") || !leading_number(after(text, " Tests (")))
    return std::nullopt;
  const auto *known = std::ranges::find(statuses, before(text, " Tests ("), &KnownStatus::label);
  if (known == std::end(statuses))
    return LitStatus{"", Outcome::NotRun};
  return known->status;
}

bool is_lit_framing(Text text) {
  return text == "--" ||
         starts_with_any(text,
                         {"# .---", "# `---", "# note: command had no", "note: command had no",
                          "# executed command: ", "Command Output (", "# command "});
}

bool is_bare_test_name(Text text) {
  static const Pattern name(
      R"(^[A-Za-z][\w+.-]*(?: Unit Tests| Tools| Unit)?(?: :: [\w.-]+)? :: [\w+./-]*[/.][\w+.-]+$)");
  return contains(text, " :: ") && name.found_in(text);
}

bool has_test_extension(Text test) {
  return is_any(last_part(test, "."), {"ll",  "mir", "c",    "cc",   "cpp", "cppm", "m",    "mm",
                                       "cu",  "cl",  "hip",  "hlsl", "s",   "S",    "td",   "test",
                                       "txt", "py",  "mlir", "fir",  "f90", "F90",  "yaml", "sh"});
}

std::optional<Text> shard_program(Text test) {
  for (int numbers = 0; numbers < 2; ++numbers) {
    const Text last = last_part(test, "/");
    if (last.empty() || last.size() == test.size() || !std::ranges::all_of(last, is_digit))
      return std::nullopt;
    test.remove_suffix(last.size() + 1);
  }
  return test;
}

} // namespace culprit::parsing
