#include "server/triage/overall_verdict.h"

#include "server/triage/judge.h"
#include "server/triage/links.h"

namespace culprit {
namespace {

/// A commit's standing over several failures.
struct Pooled {
  double sum = 0;
  const Suspect *best = nullptr; ///< Where it is likeliest.
  const Verdict *source = nullptr;
};

/// Among dozens of failures, chance makes some commit look likely for one. So each commit gets its
/// mean probability over the undecided failures.
Verdict pool_undecided(const std::vector<Verdict> &verdicts, const Verdict &surest) {
  std::map<std::string_view, Pooled> by_commit;
  int failures = 0;
  for (const Verdict &verdict : verdicts) {
    if (verdict.cause != Cause::Unknown || verdict.suspects.empty())
      continue;
    ++failures;
    for (const Suspect &suspect : verdict.suspects) {
      Pooled &pooled = by_commit[suspect.commit];
      pooled.sum += suspect.probability;
      if (!pooled.best || suspect.probability > pooled.best->probability)
        pooled = {pooled.sum, &suspect, &verdict};
    }
  }
  if (failures < 2)
    return surest;
  std::vector<Pooled> ranked;
  ranked.reserve(by_commit.size());
  for (const auto &[commit, pooled] : by_commit)
    ranked.push_back(pooled);
  std::ranges::stable_sort(ranked, std::greater(), &Pooled::sum);
  Verdict overall = *ranked.front().source;
  for (size_t i = 0; i < overall.suspects.size(); ++i) {
    overall.suspects[i] = *ranked[i].best;
    overall.suspects[i].probability = ranked[i].sum / failures;
  }
  overall.confidence = overall.suspects.front().probability;
  return overall;
}

} // namespace

Verdict overall_verdict(const std::vector<Verdict> &verdicts) {
  if (verdicts.empty())
    return {.reason = "The log shows no failure."};
  const Verdict &urgent =
      *std::ranges::min_element(verdicts, [](const Verdict &a, const Verdict &b) {
        return outranks(a.cause, a.confidence, b.cause, b.confidence);
      });
  Verdict overall = urgent.cause == Cause::Unknown ? pool_undecided(verdicts, urgent) : urgent;
  for (const Verdict &verdict : verdicts)
    merge_links(overall.links, verdict.links);
  return overall;
}

} // namespace culprit
