// failure.h - What a log says went wrong.
//
// A failure is one failed test, file or target in one build. Every string is valid UTF-8 of
// bounded length, and an empty string means that the log does not show the value.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

enum class FailureKind {
  FileCheck,
  Verify,
  Crash,
  Sanitizer,
  UnitTest,
  Test,
  Timeout,
  XPass,
  Unresolved,
  Compile,
  Link,
  TableGen,
  Configure,
  Docs,
  Infra,
};

/// The kind's name in the API: "filecheck", "unittest", ...
std::string_view to_string(FailureKind kind);
std::optional<FailureKind> parse_failure_kind(std::string_view name);

/// One located FileCheck error.
struct Check {
  std::string file;
  std::optional<int> line, column; ///< 1-based.
  std::string directive;           ///< With its prefix, as the error names it: "FULL-NEXT".
  std::string message;
  std::string expected;   ///< The pattern, without the comment marker and the directive.
  std::string actual;     ///< The intruding or excluded line, else the possible intended match.
  bool intruding = false; ///< `actual` is known to be at fault, rather than FileCheck's guess.
  std::vector<std::string> variables; ///< What the pattern's variables held: "REG=r1".
  bool operator==(const Check &) const = default;
};

struct Failure {
  FailureKind kind = FailureKind::Test;
  std::string test;   ///< lit's full name, "Suite :: path".
  std::string status; ///< lit's result: FAIL, TIMEOUT, XPASS, UNRESOLVED or a suite's own.
  std::optional<std::int64_t> exit_code;
  std::string target; ///< The build tool's failed output.
  std::string file;   ///< Where the diagnostic points, spelled as in the log.
  std::optional<int> line;
  std::string directive;
  std::string key_line;  ///< The one line that a person most needs, verbatim.
  std::string signature; ///< Equal wherever the same test or file fails for the same cause.
  std::string summary;   ///< One sentence.
  std::string excerpt;
  std::vector<Check> checks;

  /// What `signature` hashes beside the test or file: equal where one cause hits several.
  std::string cause;
  std::string command;         ///< The RUN line or build command that failed.
  std::optional<int> run_line; ///< Line of that RUN line in the test.
  std::string pass;            ///< The compiler pass that was running at a crash.
  std::string advice;          ///< What to try, where the log alone can say.
  /// Names that the log ties to the cause: the first stack frames in project code, innermost
  /// first and without arguments ("llvm::SIInstrInfo::foo"), or the symbols that a link lacks.
  std::vector<std::string> symbols;
  std::string sanitizer;     ///< "ThreadSanitizer", ...
  bool silent = false;       ///< The kind follows from the exit status; the report itself was lost.
  std::int64_t log_line = 0; ///< 1-based line of `key_line` in the log, counting line feeds.
  bool operator==(const Failure &) const = default;
};

/// The envelope of a pasted bot comment, mail or review comment.
struct Report {
  std::string builder, worker, step, url;
  std::optional<int> pr;
  std::string title; ///< Of the PR, from a mail's subject.
  bool operator==(const Report &) const = default;
};

struct ParsedLog {
  std::optional<Report> report;
  std::vector<Failure> failures;
  std::vector<std::string> flaky_passes; ///< Tests that passed on a retry.
  bool truncated = false;                ///< A limit was reached, so failures may be missing.

  int finished_lit_runs = 0;         ///< Top-level lit runs that ran every test to a summary.
  std::vector<std::string> sections; ///< Names from @@@BUILD_STEP markers.
  /// With no failure, the last text that was neither progress nor a test's. It may still be a clue.
  std::string remainder;
  bool operator==(const ParsedLog &) const = default;
};

} // namespace culprit
