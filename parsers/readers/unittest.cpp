#include "parsers/readers/unittest.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {
constexpr size_t traceback_lines = 400;

/// On Windows, GoogleTest words a failure as MSVC words an error.
bool is_expectation(const Line &line, bool in_googletest) {
  if (line.text.starts_with("unknown file: "))
    return true;
  const auto diagnostic = parse_diagnostic(line.text);
  if (!diagnostic || diagnostic->severity == Severity::Expectation)
    return diagnostic.has_value();
  return contains(line.text, "): error: ") && !diagnostic->at.column &&
         (in_googletest ||
          starts_with_any(diagnostic->message, {"Expected equality", "Value of: ", "Expected: "}));
}

Failure read_expectation(Lines lines, const Line *key) {
  Failure failure = failure_at(FailureKind::UnitTest, lines, key);
  if (const auto diagnostic = parse_diagnostic(key->text))
    locate(failure, diagnostic->at);

  // The expressions say which expectation it is; their values vary, and go to the summary alone.
  std::vector<Text> claim, values;
  if (contains(key->text, ": error: "))
    claim.push_back(after(key->text, ": error: "));
  for (const Line &line : lines_from(lines, key + 1, 5)) {
    if (line.text.empty() || line.has(clue::UnitTest | clue::Error) ||
        starts_with_any(line.text, {"With diff", "*****"}) ||
        (!failure.file.empty() && line.text.starts_with(failure.file)))
      break;
    const bool is_value = starts_with_any(line.text, {"Which is: ", "Actual: "});
    (is_value ? values : claim).push_back(is_value ? after(line.text, ": ") : line.text);
  }
  const bool equality = claim.size() >= 3 && claim[0].starts_with("Expected equality");
  if (equality) {
    failure.cause = squeeze(claim[1]) + " == " + squeeze(claim[2]);
    failure.summary = fmt::format("expected {} to equal {}", cite(claim[1]), cite(claim[2]));
  } else if (!claim.empty()) {
    failure.cause = mask(before(claim[0], ", actual: "));
    failure.summary = "an expectation failed: " + cite(claim[0]);
  } else {
    failure.summary = "an expectation failed";
  }
  if (!values.empty())
    failure.summary += ", but got " + cite(values[0]);
  if (equality && values.size() > 1)
    failure.summary += " and " + cite(values[1]);
  return failure;
}

struct Traceback {
  Location at;                     ///< The deepest frame in the test's own file.
  const Line *exception = nullptr; ///< Null if the log stops before it.
};

/// `owner` is the test's "module.Class". Without it, the file is told by its name.
Traceback read_traceback(Lines lines, Text owner) {
  static const Pattern frame_pattern(R"re(^File "(.*)", line (\d+))re");
  static const Pattern exception_pattern(R"(^[\w.]*(?:Error|Exception|Failure)\w*(?::|$))");
  Traceback traceback;
  const std::string scopes = fmt::format(".{}.", owner);
  for (const Line &line : lines) {
    if (const auto frame = frame_pattern.search(line.text)) {
      const Text module = before(base_name((*frame)[1]), ".py");
      const bool named = !owner.empty() && !owner.starts_with("__main__");
      if (named ? contains(scopes, fmt::format(".{}.", module))
                : starts_with_any(module, {"Test", "test"}) || module.ends_with("_test"))
        traceback.at = {(*frame)[1], leading_number((*frame)[2])};
    } else if (exception_pattern.found_in(line.text)) {
      traceback.exception = &line;
      break;
    }
  }
  return traceback;
}

/// "FAIL: test_x (module.Class.test_x)", then a traceback.
Failure read_python(Lines lines, const Line *key) {
  Failure failure = failure_at(FailureKind::UnitTest, lines, key);
  const Text named = contains(key->text, ":: ") ? after(key->text, ":: ") : after(key->text, ": ");
  const Text name = before(named, " ");
  const auto [at, exception] =
      read_traceback(lines_from(lines, key + 1, traceback_lines), before(after(named, "("), ")"));
  locate(failure, at);
  failure.summary = cite(name) + " failed";
  failure.cause = before(before(name, "_dw"), "_dsym"); // LLDB runs a case in each debug format.
  if (exception) {
    failure.summary += " with " + cite(exception->text);
    failure.cause += fmt::format(": {}", before(exception->text, ":"));
    if (exception - key >= static_cast<std::ptrdiff_t>(excerpt_lines))
      append_excerpt(failure.excerpt, lines_from(lines, exception - 2, 5));
  }
  return failure;
}

/// A paste that starts below the "FAIL:" line.
std::optional<Failure> read_python_remains(Lines lines) {
  const Line *end = find_text(lines, clue::UnitTest, {"AssertionError", "FAILED ("});
  if (!end)
    return std::nullopt;
  const auto [at, exception] = read_traceback(lines_before(lines, end + 1, traceback_lines), {});
  if (!at.line && !find_text(lines, clue::UnitTest, {"FAILED ("}))
    return std::nullopt; // Any script can fail an assert.
  const Line *key = exception ? exception : end;
  Failure failure = failure_at(FailureKind::UnitTest, lines, key, 6);
  locate(failure, at);
  failure.summary = "a Python test failed with " + cite(key->text);
  failure.cause = before(before(key->text, ":"), " ");
  return failure;
}
} // namespace

std::optional<Failure> read_unittest(Lines lines) {
  const bool in_googletest = find_text(lines, clue::UnitTest, {"[ RUN  ", "--gtest_filter="});
  if (const Line *key = find_line(lines, clue::UnitTest | clue::Error, [&](const Line &line) {
        return is_expectation(line, in_googletest);
      }))
    return read_expectation(lines, key);

  static const Pattern python(R"(^(?:FAIL|ERROR): test\w*(?: \(|$))");
  static const Pattern lldb(R"(^FAIL: LLDB \(.*\) :: test)");
  for (const Pattern *pattern : {&python, &lldb})
    if (const Line *key = find_match(lines, clue::UnitTest, *pattern))
      return read_python(lines, key);

  static const Pattern failed_case(R"(^\[  FAILED  \] ([\w/]+\.[\w/]+))");
  const Line *key = find_match(lines, clue::UnitTest, failed_case);
  if (!key)
    return read_python_remains(lines);
  Failure failure = failure_at(FailureKind::UnitTest, lines, key, 8);
  failure.cause = (*failed_case.search(key->text))[1];
  failure.summary = cite(failure.cause) + " failed";
  return failure;
}

Text unfinished_case(Lines lines) {
  Text running;
  for (const Line &line : lines) {
    if (line.text.starts_with("[ RUN      ] "))
      running = after(line.text, "] ");
    else if (starts_with_any(line.text, {"[       OK ]", "[  FAILED  ]", "[  SKIPPED ]"}))
      running = {};
  }
  return running;
}

} // namespace culprit::parsing
