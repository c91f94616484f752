// local_bisection.h - Runs a command on commit after commit, on this machine, until there is an
// answer.
#pragma once
#include "parsers/log_parser.h"
#include "server/bisect/answer.h"
#include "server/bisect/run/journal.h"
#include "server/bisect/run/process.h"

#include <functional>

namespace culprit {

struct LocalOptions {
  std::filesystem::path repository;
  std::vector<std::string> commits; ///< By point.
  std::vector<std::string> command;
  std::vector<Failure> wanted; ///< What the log shows; empty without one.
  ParseOptions parse;
  std::chrono::duration<double> timeout{};
  bool timeout_is_bad = false;
  int jobs = 1;
  int most_runs = 0; ///< With those that the search already holds.
};

struct FinishedProbe {
  int point = 0;
  std::optional<ProbeResult> result; ///< Nothing if it was cancelled.
  std::string detail;                ///< Why, where the result alone does not say.
  std::chrono::duration<double> took{};
};

/// Called on the thread that runs the bisection.
struct LocalObserver {
  std::function<void(int point)> started;
  std::function<void(const FinishedProbe &)> finished;
  /// Asked several times a second.
  std::function<bool()> interrupted;
};

/// Adds results to `search` and `journal` until the search has an answer, the runs are spent or the
/// observer interrupts. Throws if the command cannot be run, or asks to abort.
void bisect_locally(Search &search, Journal &journal, const LocalOptions &options,
                    const LocalObserver &observer);

} // namespace culprit
