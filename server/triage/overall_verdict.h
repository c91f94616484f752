// overall_verdict.h - One answer for a log with several failures.
#pragma once
#include "storage/records/verdict.h"

namespace culprit {

/// The verdict on a whole log: the most urgent of its failures' verdicts, with all their links.
/// While that is `unknown`, the suspects are ranked over all the undecided failures.
Verdict overall_verdict(const std::vector<Verdict> &verdicts);

} // namespace culprit
