#include "server/triage/standing.h"

namespace culprit {

Standing standing_in(const Build &build, const std::vector<Finding> &findings, const Commit &commit,
                     const Commit *revert) {
  if (revert && revert->position <= build.position)
    return Standing::RevertedFirst;
  if (passed(build.result))
    return Standing::Passed;
  const bool may_be_it = std::ranges::any_of(findings, [&](const Finding &finding) {
    return finding.cause == Cause::Unknown && finding.last_pass < commit.position &&
           commit.position <= finding.first_fail;
  });
  return may_be_it || findings.empty() ? Standing::Undecided : Standing::FailedOtherwise;
}

} // namespace culprit
