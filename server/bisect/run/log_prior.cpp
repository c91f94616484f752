#include "server/bisect/run/log_prior.h"

#include "server/bisect/search.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/one_shot.h"
#include "server/triage/suspects.h"

namespace culprit {

LogPrior weigh_log(const ParsedLog &log, const Repository &repository, const Range &range,
                   const Layout &layout) {
  constexpr size_t most_failures = 10;
  std::vector<Clues> all = clues_of(log, layout);
  all.resize(std::min(all.size(), most_failures));

  Candidates candidates(layout);
  Case facts{.good = range.good, .last_fail = range.commits.back().position};
  std::ranges::copy_if(range.commits, std::back_inserter(facts.undoings),
                       [](const Commit &commit) { return commit.undo.has_value(); });
  std::vector<double> weights(range.commits.size());
  std::vector<double> heaviest(range.commits.size(), 1);
  LogPrior result{.evidence = std::vector<std::vector<std::string>>(range.commits.size() + 1)};
  for (Clues &clues : all) {
    facts.clues = std::move(clues);
    facts.range = candidates.load(repository, range.commits, facts.clues);
    std::vector<Weighed> ranked = weigh_range(facts, layout);
    double total = 0;
    for (const Weighed &weighed : ranked)
      total += weighed.weight();
    for (Weighed &weighed : ranked) {
      const Position index = weighed.candidate->commit.position;
      weights[index] += weighed.weight() / total;
      if (weighed.weight() > heaviest[index] && !weighed.evidence.against) {
        heaviest[index] = weighed.weight();
        result.evidence[index + 1] = std::move(weighed.evidence.sentences);
      }
    }
  }
  result.prior = prior_from_weights(weights);
  return result;
}

} // namespace culprit
