#include "server/triage/overall_verdict.h"

#include "server/triage/judge.h"
#include "server/triage/links.h"

namespace culprit {

Verdict overall_verdict(const std::vector<Verdict> &verdicts) {
  if (verdicts.empty())
    return {.reason = "The log shows no failure."};
  Verdict overall = *std::ranges::min_element(verdicts, [](const Verdict &a, const Verdict &b) {
    return outranks(a.cause, a.confidence, b.cause, b.confidence);
  });
  for (const Verdict &verdict : verdicts)
    merge_links(overall.links, verdict.links);
  return overall;
}

} // namespace culprit
