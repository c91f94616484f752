// logging.h - The log, on standard error. Whatever a message quotes, it stays on one line.
#pragma once

namespace culprit {

/// "2026-01-02 03:04:05 error: MESSAGE", in local time.
void log_for_people();
/// The same on a terminal. Elsewhere, one JSON object a line, with `time`, `level` and `message`.
void log_for_service();

} // namespace culprit
