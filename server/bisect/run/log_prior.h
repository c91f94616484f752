// log_prior.h - Where should a bisection look first, given the failure's log?
#pragma once
#include "server/pipeline/range.h"
#include "server/triage/layout.h"

#include "parsers/failure.h"

namespace culprit {

struct LogPrior {
  std::vector<double> prior; ///< As Search::prior.
  /// By point: what ties the commit to the log, where anything does.
  std::vector<std::vector<std::string>> evidence;
};

/// Weighs the range as triage does, with an equal say for each of the log's first few failures.
LogPrior weigh_log(const ParsedLog &log, const Repository &repository, const Range &range,
                   const Layout &layout);

} // namespace culprit
