// log_remains.h - What triage has read from a log, kept in its place once the log has expired.
//
// A track may be judged again at any time, and must then come to the same verdict. A log's failures
// have rows of their own; this is the rest.
#pragma once
#include "parsers/build_setup.h"
#include "storage/sqlite.h"

namespace culprit {

struct LogRemains {
  BuildSetup setup;          ///< From the whole log.
  BuildSetup setup_at_start; ///< From as much as is read when a later step has failed.
  /// Of the tests that were failing elsewhere, those whose standing the log showed. Sorted.
  std::vector<std::string> passed, not_run;
};

void save_remains(Db &db, Id step, const LogRemains &remains);
/// Nothing unless the step's log has expired.
std::optional<LogRemains> load_remains(Db &db, Id step);

} // namespace culprit
