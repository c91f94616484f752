#include "parsers/readers/test_output.h"

#include "parsers/layout/lit_lines.h"
#include "parsers/readers/crash.h"
#include "parsers/readers/custom.h"
#include "parsers/readers/filecheck.h"
#include "parsers/readers/infra.h"
#include "parsers/readers/linker.h"
#include "parsers/readers/sanitizer.h"
#include "parsers/readers/script.h"
#include "parsers/readers/unittest.h"
#include "parsers/readers/verify.h"
#include "parsers/signature.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {
constexpr std::int64_t tsan_status = 66, lsan_status = 23;

bool is_negated(Text command) {
  return command.starts_with("not ") ||
         contains_any(command, {" not ", "/not ", "not.exe", "\"not\"", "deflake"});
}

/// Whether the test means its program to die, and pipes the report to FileCheck.
bool expects_report(Text command, const Check &first) {
  // A program that the test built is named after lit's %t.
  static const Pattern own_program(R"((?:^|[ /\\])not(?:\.exe)? +\S+\.tmp)");
  return contains_any(command, {"not --crash", "not.exe --crash", "not\" --crash"}) ||
         (is_negated(command) &&
          (contains(command, "compiler-rt") || own_program.found_in(command))) ||
         contains_any(first.expected, {"Sanitizer", "runtime error", "Bad machine code"});
}

/// Whether the test is of `-verify` itself, and pipes the mismatches to FileCheck.
bool expects_mismatches(Text command, const Check &first) {
  return command.empty() || is_negated(command) || contains(first.expected, " but not ");
}

std::string report_advice(Text variable, Text command) {
  return fmt::format("{}Rerun the test with {}=log_path=/tmp/report, and read /tmp/report.<pid>.",
                     contains(command, "2>&1") ? "`2>&1` sent the report down the pipe. " : "",
                     variable);
}

/// Explains a death that is not the program's own fault, and signs it apart from one that is.
void explain_outside_cause(Failure &failure, Text status_name) {
  if (is_any(status_name, {"SIGKILL", "SIGTERM"})) {
    failure.cause = "killed";
    failure.advice = "Something else ended the process. Check the worker for lack of memory.";
  } else if (ends_with_any(status_name, {"C000007B", "C0000135", "C0000139", "C0000142"})) {
    failure.cause = "not loaded";
    failure.advice = "Windows could not load the program. Check the DLLs that it needs.";
  }
}

/// A failure that only an exit status shows.
std::optional<Failure> read_status(Lines lines, const Script &script, bool broken_pipe) {
  for (const auto &[value, line] : script.statuses) {
    const std::string name = fatal_status_name(value);
    // A writer dies of SIGPIPE because its reader failed first.
    if (value != tsan_status && (name.empty() || (name == "SIGPIPE") != broken_pipe))
      continue;
    Failure failure = failure_at(FailureKind::Crash, lines, line, 6);
    failure.silent = true;
    if (value == tsan_status) {
      failure.kind = FailureKind::Sanitizer;
      failure.sanitizer = "ThreadSanitizer";
      failure.cause = "ThreadSanitizer's exit status";
      failure.summary = "exited with 66, ThreadSanitizer's status, but the report was lost";
      failure.advice = report_advice("TSAN_OPTIONS", script.command);
    } else {
      failure.summary = fmt::format("died of {} with no report", name);
      failure.advice =
          contains(script.command, "2>&1")
              ? "`2>&1` sent any stack dump down the pipe. Rerun the command without it."
              : "Rerun the command under a debugger to get a stack.";
      explain_outside_cause(failure, name);
    }
    return failure;
  }
  return std::nullopt;
}

/// The line that stands for a test with no better evidence.
const Line *plain_key(Lines lines) {
  const Lines head = lines.first(std::min<size_t>(lines.size(), 3));
  const auto banner = std::ranges::find_if(
      head, [](const Line &line) { return parse_lit_banner(line.text).has_value(); });
  return banner == head.end() ? lines.data() : &*banner;
}

/// The last line that the test's commands printed themselves.
Text last_words(Lines lines) {
  Text last;
  for (const Line &line : lines)
    if (!line.text.empty() && !line.has(clue::Command | clue::Status | clue::Echo) &&
        !is_lit_framing(line.text) && line.text != "Script:")
      last = line.text;
  return last;
}

Failure read_plain(Lines lines, const Script &script) {
  const Line *key = plain_key(lines);
  Failure failure{.key_line = std::string(key->raw), .log_line = key->number};
  const Line *complaint = find_complaint(lines_from(lines, key + 1));
  const Line *end = lines.data() + lines.size();
  append_excerpt(failure.excerpt,
                 complaint
                     ? lines_from(lines, lines_before(lines, complaint, 4).data(), excerpt_lines)
                     : lines_before(lines, end, excerpt_lines));
  if (auto link = read_linker(lines); link && !link->symbols.empty()) {
    failure.summary = std::move(link->summary);
    failure.cause = std::move(link->cause);
    failure.symbols = std::move(link->symbols);
  } else if (complaint) {
    explain_by(failure, *complaint);
  } else if (script.exit_code == 0) {
    failure.summary = "the test failed although its commands passed";
  } else if (script.exit_code) {
    failure.cause = fmt::format("exit code {}", *script.exit_code);
    failure.summary = fmt::format(
        "{} exited with {}",
        script.run_line ? fmt::format("the RUN line at line {}", *script.run_line) : "the test",
        *script.exit_code);
    if (const Text words = last_words(lines); !words.empty())
      failure.summary += " after printing " + cite(words);
    if (script.exit_code == lsan_status)
      failure.advice =
          "23 is LeakSanitizer's status. " + report_advice("LSAN_OPTIONS", script.command);
  } else {
    failure.summary = "the test failed, and the log does not say why";
    if (lines.size() == 1)
      failure.advice = "Run lit with -v to get the test's output.";
  }
  return failure;
}

Failure read_evidence(Lines lines, const Script &script, const std::vector<Check> &checks,
                      const ParseOptions &options) {
  const bool expected = !checks.empty() && expects_report(script.command, checks.front());
  const bool tests_verify = !checks.empty() && expects_mismatches(script.command, checks.front());
  return *first_of(
      [&] { return read_custom(lines, options.rules); },
      [&] { return read_infra(lines, clue::Disk); },
      [&] { return expected ? std::nullopt : read_sanitizer(lines); },
      [&] { return expected ? std::nullopt : read_crash(lines); },
      [&] { return read_status(lines, script, false); },
      [&] { return tests_verify ? std::nullopt : read_verify(lines); },
      [&] { return read_filecheck(lines, checks); }, [&] { return read_unittest(lines); },
      [&] { return read_status(lines, script, true); },
      [&] { return read_machine_code_dump(lines); }, [&] { return read_plain(lines, script); });
}

/// Replaces the reading of a test's output where lit gave a verdict other than FAIL.
void apply_verdict(Failure &failure, Lines lines, const Script &script) {
  const Line *key = lines.data();
  Failure verdict{.status = failure.status, .excerpt = failure.excerpt};
  if (failure.status == "TIMEOUT") {
    verdict.kind = FailureKind::Timeout;
    key = script.timeout ? script.timeout : key;
    verdict.summary =
        script.timeout ? fmt::format("timed out after {}", after(key->text, " of ")) : "timed out";
  } else if (failure.status == "XPASS") {
    verdict.kind = FailureKind::XPass;
    verdict.summary = "passed, although it is marked as an expected failure";
    verdict.advice = "Remove or narrow the test's XFAIL line.";
  } else if (failure.status == "UNRESOLVED") {
    verdict.kind = FailureKind::Unresolved;
    // With no commands run, the output is lit's own reason.
    const Text reason = script.exit_code ? Text() : next_text(lines, plain_key(lines));
    const bool has_reason = !reason.empty() && !starts_with_any(reason, {"Script", "Exception"});
    // Versions word a reason differently from the first thing that it quotes.
    verdict.cause = has_reason ? mask(before(reason, " '")) : failure.cause;
    verdict.symbols = failure.symbols;
    verdict.summary = "lit could not get a result";
    if (has_reason || !failure.cause.empty())
      verdict.summary += ": " + (has_reason ? brief(reason) : failure.summary);
  } else {
    return;
  }
  verdict.key_line = key->raw;
  verdict.log_line = key->number;
  failure = std::move(verdict);
}

/// lit names a case "Program/Suite/Case" where GoogleTest has "Suite.Case".
std::string case_name(Text program, Text googletest_name) {
  std::string name(googletest_name);
  std::ranges::replace(name, '.', '/');
  return fmt::format("{}/{}", program, name);
}
} // namespace

Failure read_test(const TestName &name, std::vector<Line> lines, const ParseOptions &options) {
  drop_passed_commands(lines);
  Script script = read_script(lines);
  std::vector<Check> checks = read_checks(lines, options.limits.checks + 1);
  Failure failure = read_evidence(lines, script, checks, options);
  failure.status = name.status;
  if (name.status.empty() && (script.timeout || !name.test.empty()))
    failure.status = script.timeout ? "TIMEOUT" : "FAIL";
  if (failure.kind != FailureKind::Infra)
    apply_verdict(failure, lines, script);
  failure.test = name.test;
  failure.exit_code = script.exit_code;
  failure.command = std::move(script.command);
  failure.run_line = script.run_line;
  failure.checks = std::move(checks);

  // A shard's number changes with every new case, so it is signed as the case that was running.
  const auto program = shard_program(name.test);
  const Text running = program ? unfinished_case(lines) : Text();
  sign(failure, running.empty() ? name.test : case_name(*program, running));
  return failure;
}

std::vector<Failure> read_shard_cases(const TestName &name, Lines lines,
                                      const ParseOptions &options) {
  const auto program = shard_program(name.test);
  const auto find_case = [](Lines rest) {
    return find_text(rest, clue::UnitTest, {" --gtest_filter="});
  };
  std::vector<Failure> cases;
  for (const Line *start = program ? find_case(lines) : nullptr; start;) {
    const Line *next = find_case(lines_from(lines, start + 1));
    Lines own = lines_from(lines, start, next ? next - start : npos);
    if (next && own.size() > 2)
      own = own.first(own.size() - 2); // The next case's "Script:" and "--".
    cases.push_back(
        read_test({case_name(*program, after(start->text, "--gtest_filter=")), name.status},
                  {own.begin(), own.end()}, options));
    start = next;
  }
  return cases;
}

} // namespace culprit::parsing
