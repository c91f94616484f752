// check_update.h - How to make a FileCheck test expect the new output.
#pragma once
#include "parsers/failure.h"
#include "server/triage/worker_paths.h"

namespace culprit {

/// The file that holds the failed checks, at the failing revision.
struct CheckFile {
  std::string path;      ///< In the repository, or else as short as the log allows.
  std::string_view text; ///< Empty if it cannot be read.
};

/// Runs the scripts that the file's first lines say wrote its checks. Empty if none did. The
/// scripts read their UTC_ARGS from those lines themselves.
std::string update_command(const CheckFile &file, const HasPath &has_path);

/// The edits by hand, as a clause: "add `; CHECK-NEXT: nop` before line 4". Empty if the log does
/// not show what the output has instead.
std::string describe_edits(const Failure &failure, const CheckFile &file);

} // namespace culprit
