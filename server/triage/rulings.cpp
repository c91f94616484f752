#include "server/triage/rulings.h"

namespace culprit {

Rulings find_rulings(const std::vector<ScopedDecision> &decisions, const Episode &episode) {
  Rulings rulings;
  for (const ScopedDecision &scoped : decisions) {
    const Decision &decision = scoped.decision;
    const bool about_it = std::ranges::any_of(episode.failures, [&](const Observation *failure) {
      return failure->run.build == scoped.build;
    });
    if (decision.action == Action::Reject) {
      add_once(rulings.rejected, decision.commit);
      if (rulings.confirmed == decision.commit)
        rulings.confirmed.clear();
    } else if (decision.action == Action::Flake) {
      rulings.flaky_before = true;
      rulings.flake = rulings.flake || about_it;
      if (about_it)
        rulings.confirmed.clear();
    } else if (about_it) {
      rulings.confirmed = decision.commit;
      rulings.flake = rulings.flaky_before = false;
      std::erase(rulings.rejected, decision.commit);
    }
  }
  return rulings;
}

} // namespace culprit
