#include "parsers/readers/crash.h"

#include "parsers/readers/frames.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {

/// A check that the program made on itself.
struct Assertion {
  Text label, claim;
  Location at;
  Text function;
};

std::optional<Assertion> parse_assertion(Text text) {
  static const Pattern glibc(R"((\S+):(\d+): (?:(.*): )?Assertion [`'](.*?)(?:' failed.*)?$)");
  static const Pattern bsd(R"(Assertion failed: \((.*)\), function (.*), file (.*), line (\d+))");
  static const Pattern windows(R"(Assertion failed: (.*), file (.*), line (\d+))");
  static const Pattern musl(R"(Assertion failed: (.*) \((\S+): (\S+): (\d+)\)$)");
  static const Pattern bionic(R"re((\S+):(\d+): (?:(.*): )?[Aa]ssertion "(.*)" failed)re");
  static const Pattern hardened(R"((\S+):(\d+): (?:libc\+\+ Hardening )?[Aa]ssertion (.*) failed)");
  static const Pattern bare(R"((?:^|: )Assertion (?:failed: (.*)|[`'](.*)' failed))");
  static const Pattern unreachable(R"(UNREACHABLE executed(?: at (.*):(\d+)(?:!|$))?)");
  static const Pattern verifier(R"(\*\*\* Bad machine code: (.*?)(?: \*\*\*)?$)");
  static const Pattern flang(R"(fatal internal error: (.*) at (\S+)\((\d+)\))");
  const auto at = [](Text file, Text line) { return Location{file, leading_number(line)}; };

  for (const Pattern *pattern : {&glibc, &bionic})
    if (const auto g = pattern->search(text))
      return Assertion{"assertion", (*g)[4], at((*g)[1], (*g)[2]), (*g)[3]};
  if (const auto g = bsd.search(text))
    return Assertion{"assertion", (*g)[1], at((*g)[3], (*g)[4]), (*g)[2]};
  for (const Pattern *pattern : {&windows, &flang})
    if (const auto g = pattern->search(text))
      return Assertion{"assertion", (*g)[1], at((*g)[2], (*g)[3])};
  if (const auto g = musl.search(text))
    return Assertion{"assertion", (*g)[1], at((*g)[2], (*g)[4]), (*g)[3]};
  if (const auto g = hardened.search(text))
    return Assertion{"assertion", (*g)[3], at((*g)[1], (*g)[2])};
  if (const auto g = bare.search(text))
    return Assertion{"assertion", (*g)[1].empty() ? (*g)[2] : (*g)[1]};
  if (const auto g = unreachable.search(text))
    return Assertion{"unreachable", {}, at((*g)[1], (*g)[2])};
  if (const auto g = verifier.search(text))
    return Assertion{"verifier", (*g)[1]};
  return std::nullopt;
}

/// The innermost pass of a stack dump. The new pass manager's options are left out.
Text running_pass(Lines lines) {
  static const Pattern running(R"(^\d+\.\s+Running pass (?:'(.*?)' on|"([^"<(]*)))");
  Text pass;
  for (const Line &line : lines)
    if (const auto found = line.has(clue::Crash) ? running.search(line.text) : std::nullopt)
      pass = (*found)[1].empty() ? (*found)[2] : (*found)[1];
  return pass;
}

const Line *find_fatal_message(Lines lines) {
  return find_text(lines, clue::Crash,
                   {"LLVM ERROR: ", "error in backend: ", "nternal compiler error",
                    "terminate called", "terminating due to"});
}

const Line *find_dump(Lines lines) {
  static const Pattern dump(R"(^Stack dump|^Exception Code: 0x|^#?\d+ .*PrintStackTrace)"
                            R"(|^\d+\.\s+(?:Program arguments: |Running pass ['"]))");
  static const Pattern death(
      R"((?:^|: |\d+ |\] )(?:Segmentation fault|Aborted|Abort trap|Illegal instruction|Bus error)"
      R"(|Trace/\w+ trap|Floating point exception)(?:$|: \d| +\(core dumped\)|  ))"
      R"(|[Ii]nternal compiler error[:.]|frontend command failed|^terminate called|terminating due to)");
  if (const Line *line = find_text(lines, clue::Crash, {"PLEASE submit a bug report"}))
    return line;
  if (const Line *line = find_match(lines, clue::Crash, dump))
    return line;
  return find_line(lines, clue::Crash, [](const Line &line) {
    return !line.has(clue::Piped) && death.found_in(line.text);
  });
}

void explain_assertion(Failure &failure, const Assertion &assertion, Text line_before) {
  locate(failure, assertion.at);
  if (assertion.label == "verifier") {
    failure.summary = "the machine verifier reports " + cite(assertion.claim);
    failure.cause = "verifier: " + mask(assertion.claim);
  } else if (assertion.label == "unreachable") {
    failure.summary = "reached unreachable code";
    if (!line_before.empty())
      failure.summary += ", " + cite(line_before) + ",";
    failure.cause =
        fmt::format("unreachable in {}: {}", base_name(failure.file), mask(line_before));
  } else {
    failure.summary = fmt::format("assertion {} failed", cite(assertion.claim));
    failure.cause = "assertion: " + shorten(squeeze(assertion.claim), 300);
  }
  if (failure.symbols.empty() && !assertion.function.empty())
    failure.symbols.push_back(function_name(assertion.function));
}

void explain_dump(Failure &failure, Lines lines, const Line *fatal) {
  if (!fatal) {
    // Frames depend on inlining and on the symbolizer, and signals on the platform.
    failure.summary = "crashed";
    failure.cause = failure.pass.empty() ? "" : "in " + failure.pass;
    return;
  }
  Text message = fatal->text;
  for (const Text label : {"LLVM ERROR: ", "error in backend: ", "compiler error: "})
    if (contains(message, label))
      message = after(message, label);
  if (const Text next = next_text(lines, fatal); next.starts_with("what():"))
    message = trim(after(next, "what():"));
  failure.summary = "fatal error " + cite(message);
  failure.cause = "fatal: " + mask(message);
}

/// The reason and the dump's own entries, then the first frames in project code.
std::string crash_excerpt(Lines lines, const Line *first, const std::vector<Frame> &stack) {
  std::string excerpt;
  const Lines head = stack.empty() ? lines : lines_before(lines, stack.front().line);
  for (const Line &line : lines_from(head, first, excerpt_lines - 5))
    if (!line.has(clue::Marker))
      append_excerpt(excerpt, {&line, 1});
  constexpr int frames_shown = 5;
  for (int shown = 0; const Frame &frame : stack)
    if (frame.in_project ? shown++ < frames_shown : frame.line == first)
      append_excerpt(excerpt, {frame.line, 1});
  return excerpt;
}
} // namespace

std::optional<Failure> read_crash(Lines lines) {
  std::optional<Assertion> assertion;
  const Line *key = find_line(lines, clue::Assertion, [&](const Line &line) {
    return (assertion = parse_assertion(line.text)).has_value();
  });
  key = key ? key : find_dump(lines);
  if (!key)
    return std::nullopt;

  const std::vector<Frame> stack = read_stack(lines_from(lines, key));
  Failure failure{.kind = FailureKind::Crash,
                  .key_line = std::string(key->raw),
                  .pass = std::string(running_pass(lines_from(lines, key, 2000))),
                  .symbols = project_functions(stack),
                  .log_line = key->number};
  const Line *first = key;
  if (assertion) {
    // llvm_unreachable prints its message on the line above.
    const Lines above = lines_before(lines, key, 1);
    const bool has_message = assertion->label == "unreachable" && !above.empty() &&
                             !above[0].has(clue::Command | clue::Marker) &&
                             !starts_with_any(above[0].text, {"# ", "--"});
    first = has_message ? above.data() : key;
    explain_assertion(failure, *assertion, has_message ? first->text : Text());
  } else {
    const Line *fatal = find_fatal_message(lines);
    first = fatal ? std::min(fatal, key) : key;
    explain_dump(failure, lines, fatal);
  }
  if (!failure.pass.empty())
    failure.summary += " in the pass " + cite(failure.pass);
  else if (!failure.symbols.empty())
    failure.summary += " in " + cite(failure.symbols.front());
  if (failure.summary.ends_with(','))
    failure.summary.pop_back();
  failure.excerpt = crash_excerpt(lines, first, stack);
  if (key - first >= static_cast<std::ptrdiff_t>(excerpt_lines) - 5)
    append_excerpt(failure.excerpt, {key, 1});
  return failure;
}

std::optional<Failure> read_machine_code_dump(Lines lines) {
  const Line *key = find_line(lines, clue::Crash, [](const Line &line) {
    return !line.has(clue::Piped) && line.text.starts_with("# Machine code for function ");
  });
  if (!key)
    return std::nullopt;
  Failure failure = failure_at(FailureKind::Crash, lines, key, 1);
  failure.summary = "the machine verifier dumped " +
                    cite(before(after(key->text, "function "), ":")) +
                    ", but the log lacks its error";
  failure.cause = "verifier";
  return failure;
}

std::optional<Failure> read_bare_stack(Lines lines) {
  const Line *key = find_line(lines, clue::Frame);
  if (!key)
    return std::nullopt;
  const bool sanitized = after(after(key->text, " "), " ").starts_with("in ");
  Failure failure = failure_at(sanitized ? FailureKind::Sanitizer : FailureKind::Crash, lines, key);
  const std::vector<Frame> stack = read_stack(lines_from(lines, key));
  failure.symbols = project_functions(stack);
  if (sanitized)
    locate(failure, first_own_location(stack));
  failure.summary = "the log has a stack, but not the reason for it";
  return failure;
}

std::string fatal_status_name(std::int64_t status) {
  constexpr std::pair<std::int64_t, Text> signals[] = {
      {4, "SIGILL"},  {5, "SIGTRAP"},    {6, "SIGABRT"},  {7, "SIGBUS"},   {8, "SIGFPE"},
      {9, "SIGKILL"}, {10, "signal 10"}, {11, "SIGSEGV"}, {13, "SIGPIPE"}, {15, "SIGTERM"}};
  for (const auto &[number, name] : signals)
    if (status == -number || status == 128 + number) // Python's form, and a shell's.
      return std::string(name);
  if (status < 0 && status > -128)
    return fmt::format("signal {}", -status);
  const auto code = static_cast<std::uint32_t>(status); // Windows prints it with either sign.
  if (code >> 16 == 0xC000 || code >> 16 == 0x8000 || code == 0xE06D7363)
    return fmt::format("Windows exception 0x{:08X}", code);
  return {};
}

} // namespace culprit::parsing
