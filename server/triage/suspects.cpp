#include "server/triage/suspects.h"

#include "server/triage/reach.h"
#include "server/triage/reverts.h"
#include "storage/records/text.h"

#include <set>

namespace culprit {
namespace {

void clear(Evidence &evidence, std::string why) {
  constexpr double cleared = 0.0005;
  evidence = {.weight = cleared, .reach = cleared, .against = true, .sentences = {std::move(why)}};
}

bool recovered_with(const Case &facts, const Commit &revert) {
  return facts.recovery && std::ranges::any_of(facts.recovery->commits, [&](const Candidate &fix) {
           return fix.commit.sha == revert.sha;
         });
}

/// Clears the commits that were not in effect in a failing build.
void apply_reverts(std::vector<Weighed> &range, const Case &facts) {
  // A revert may be partial, or a build folder stale, so one alone cannot hand the blame on.
  constexpr double outlived_revert = 0.15;
  const Position start = facts.range.front().commit.position;
  const Position first_fail = facts.range.back().commit.position;
  std::set<Position> spent; // Reverts that cancelled a commit. Reverting one of those is a reland.
  for (Weighed &suspect : range) {
    const Commit &commit = suspect.candidate->commit;
    const auto [revert, reland] = find_fate(commit, facts.undoings);
    if (!revert || spent.contains(commit.position))
      continue;
    const bool relanded = reland && reland->position <= facts.last_fail;
    Evidence &evidence = suspect.evidence;
    if (revert->position <= first_fail) {
      spent.insert(revert->position);
      clear(evidence, "It was already reverted by " + cite(*revert) + ".");
      clear(range[revert->position - start].evidence,
            "It only reverts " + cite(commit) + ", which is in the same range.");
    } else if (revert->position > facts.last_fail || recovered_with(facts, *revert) || relanded) {
      suspect.revert = revert;
      suspect.relanded = relanded;
    } else {
      evidence.weight *= outlived_revert;
      evidence.against = true;
      evidence.sentences.push_back("But the failure goes on after its revert, " + cite(*revert) +
                                   ".");
    }
  }
}

/// One commit that breaks two things in a build is far more common than two that break one each.
void apply_companions(std::vector<Weighed> &range, const Case &facts) {
  const Failure &failure = facts.clues.failure;
  const bool has_own_suspect =
      std::ranges::any_of(range, [](const Weighed &suspect) { return suspect.evidence.strong; });
  if (has_own_suspect || failure.silent || failure.kind == FailureKind::Timeout)
    return;
  const auto is_similar = [&](const Companion &other) {
    return other.kind == failure.kind && other.folder == test_folder(failure);
  };
  for (Weighed &suspect : range) {
    const Companion *best = nullptr;
    for (const Companion &other : facts.companions)
      if (other.commit == suspect.candidate->commit.sha && (!best || is_similar(other)))
        best = &other;
    Evidence &evidence = suspect.evidence;
    if (!best || evidence.against)
      continue;
    constexpr double broke_similar = 100;
    constexpr double broke_other = 5;
    evidence.strong = is_similar(*best);
    evidence.weight *= evidence.strong ? broke_similar : broke_other;
    evidence.sentences.insert(evidence.sentences.begin(),
                              "It broke " + code_span(best->subject) + " in the same build.");
  }
}

/// A commit's break does not go away by itself: something that landed meanwhile must have fixed it.
void apply_recovery(std::vector<Weighed> &range, const Case &facts, const Layout &layout) {
  constexpr double by_revert = 10;
  constexpr double by_related_commit = 0.5;
  constexpr double by_each_other_commit = 0.015;
  constexpr double by_nothing = 0.0001;

  const std::vector<Candidate> &fixes = facts.recovery->commits;
  std::set<std::string_view> paths;
  double by_chance = by_nothing;
  for (const Evidence &evidence : weigh_commits(fixes, facts.clues, layout, no_end))
    by_chance += by_each_other_commit * (evidence.against ? 0 : std::max(1.0, evidence.weight));
  for (const Candidate &fix : fixes) {
    for (const FileChange &file : fix.changes->files)
      if (!reach_of(file, facts.clues, layout).against)
        paths.insert(file.path);
  }
  for (Weighed &suspect : range) {
    Evidence &evidence = suspect.evidence;
    if (suspect.revert && recovered_with(facts, *suspect.revert) && !evidence.against) {
      evidence.weight *= by_revert;
      // A flake also stops by the next build, whatever is reverted meanwhile.
      evidence.strong = evidence.strong || facts.pattern.failing_builds > 1;
      evidence.sentences.push_back("The failure stopped with its revert, " + cite(*suspect.revert) +
                                   ".");
      continue;
    }
    const bool related = std::ranges::any_of(suspect.candidate->changes->files,
                                             [&](const auto &f) { return paths.contains(f.path); });
    evidence.weight *= related ? by_related_commit : std::min(by_chance, by_related_commit);
  }
}

} // namespace

std::vector<Weighed> weigh_range(const Case &facts, const Layout &layout) {
  std::vector<Weighed> range;
  range.reserve(facts.range.size());
  for (Evidence &evidence : weigh_commits(facts.range, facts.clues, layout, facts.test_red_since))
    range.push_back({&facts.range[range.size()], std::move(evidence)});
  if (range.empty())
    return range;
  apply_reverts(range, facts);
  apply_companions(range, facts);
  if (facts.recovery)
    apply_recovery(range, facts, layout);
  // Ties go by hash, because a commit's place in the range is no evidence.
  std::ranges::sort(range, {}, [](const Weighed &suspect) {
    return std::pair(-suspect.evidence.weight, std::string_view(suspect.candidate->commit.sha));
  });
  return range;
}

} // namespace culprit
