#include "server/pipeline/memberships.h"

#include "server/triage/crowds.h"
#include "server/triage/grouping.h"
#include "server/triage/reverts.h"
#include "storage/commits.h"
#include "storage/crowds.h"
#include "storage/findings.h"

namespace culprit {

bool Memberships::load_goes_on(const std::string &crowd) const {
  if (build_.placement == Placement::Probe) // It is asked about the past.
    return true;
  CrowdPast past{.in_previous_build = was_in_previous_build(db_, crowd, build_),
                 .in_other_build = was_in_other_build(db_, crowd, build_)};
  for (const Finding &finding : findings_of_track(db_, crowd, no_start)) {
    CrowdPast::Run &run =
        past.runs.emplace_back(CrowdPast::Run{finding.last_pass, finding.next_pass});
    // The revert may have landed since the finding was judged.
    if (const std::optional<Commit> blamed =
            find_commit(db_, commit_of_key(finding.key).value_or(""));
        blamed && finding.cause == Cause::Regression) {
      const std::vector<Commit> undoings = undoings_that_may_name(db_, *blamed);
      if (const Commit *revert = find_fate(*blamed, undoings).revert)
        run.revert = revert->position;
    }
  }
  return goes_on(past, build_.position.value_or(no_end - 1)); // It waits, so it is past the tip.
}

std::string Memberships::crowd_of(const std::string &track) {
  for (const std::string &crowd : crowds_of(db_, track)) {
    const auto [entry, fresh] = goes_on_.try_emplace(crowd);
    if (fresh)
      entry->second = load_goes_on(crowd);
    if (entry->second)
      return crowd;
  }
  return "";
}

} // namespace culprit
