// worker_header.h - Hides the header that a Buildbot worker writes before a command's output.
//
// The header lists the worker's environment, which may hold secrets, while what the parser reports
// ends up in public comments. A value may span lines and look like anything, so nothing inside a
// header is read at all.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

class WorkerHeader {
public:
  enum class Part {
    None,
    Hidden,
    /// Hidden, and so was the line before, which is the command.
    AfterCommand,
    /// The last line. Any text just before was the header's too, even if the log lacks its start.
    End,
  };

  /// `text` has no margin and no surrounding blanks.
  Part read(Text text);

private:
  int argv_lines_left_ = 0; ///< The worker breaks a long argv into several lines.
  bool in_environment_ = false;
};

/// "NAME=value", as `env` and a header with both of its ends cut off print it.
bool is_assignment(Text text);

} // namespace culprit::parsing
