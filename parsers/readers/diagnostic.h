// diagnostic.h - "file:12:5: error: message", as compilers and LLVM's tools print it.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

struct Location {
  Text file;
  std::optional<int> line, column;
};

enum class Severity { Error, Warning, Note, RuntimeError, Expectation };

struct Diagnostic {
  Location at;
  Severity severity = Severity::Error;
  Text message; ///< Without MSVC's code.
};

/// Also reads MSVC's "file(12,5): error C2065: message" and GoogleTest's "file:12: Failure".
std::optional<Diagnostic> parse_diagnostic(Text text);

/// Splits "file:12" or "file:12:5". Anything else is all file.
Location parse_location(Text text);

/// FileCheck's errors and notes, told from other tools' by their fixed wording.
bool is_check_error(Text message);
bool is_check_note(Text message);

} // namespace culprit::parsing
