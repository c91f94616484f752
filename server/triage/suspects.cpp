#include "server/triage/suspects.h"

#include "server/triage/reach.h"
#include "server/triage/reverts.h"
#include "server/triage/tempering.h"
#include "storage/records/text.h"

#include <set>

namespace culprit {
namespace {

constexpr double cleared = 0.0005;

void clear(Weighed &suspect, std::string why) {
  suspect.evidence = {
      .weight = cleared, .reach = cleared, .against = true, .sentences = {std::move(why)}};
}

std::vector<Evidence> weigh_all(const std::vector<Candidate> &commits, const Case &facts,
                                const Layout &layout, Position test_red_since) {
  std::vector<Evidence> all = weigh_commits(commits, facts.clues, layout, test_red_since);
  if (facts.unattended)
    temper(all, facts.clues);
  return all;
}

void lead_with(Evidence &evidence, std::string sentence) {
  evidence.sentences.insert(evidence.sentences.begin(), std::move(sentence));
}

bool recovered_with(const Case &facts, const Commit *commit) {
  return commit && facts.recovery &&
         std::ranges::any_of(facts.recovery->commits,
                             [&](const Candidate &fix) { return fix.commit.sha == commit->sha; });
}

/// Clears the commits that were not in effect in a failing build.
void apply_reverts(std::vector<Weighed> &range, const Case &facts) {
  // A revert may be partial, or a build folder stale, so one alone cannot hand the blame on.
  constexpr double outlived_revert = 0.15;
  constexpr double taken_back = 3; // Whoever reverted it had a reason, though maybe another.
  const Position start = facts.range.front().commit.position;
  const Position first_fail = facts.range.back().commit.position;
  std::set<Position> spent; // Reverts that cancelled a commit. Reverting one of those is a reland.
  for (Weighed &suspect : range) {
    const Commit &commit = suspect.candidate->commit;
    const Fate fate = find_fate(commit, facts.undoings);
    const Commit *revert = fate.revert;
    suspect.fix = fate.fix && fate.fix->position > facts.last_fail ? fate.fix : nullptr;
    if (!revert || spent.contains(commit.position))
      continue;
    const bool relanded = fate.reland && fate.reland->position <= facts.last_fail;
    if (revert->position <= first_fail) {
      spent.insert(revert->position);
      clear(suspect, "It was already reverted by " + cite(*revert) + ".");
      clear(range[revert->position - start],
            "It only reverts " + cite(commit) + ", which is in the same range.");
    } else if (revert->position > facts.last_fail || recovered_with(facts, revert) || relanded) {
      suspect.revert = revert;
      suspect.reland = fate.reland;
      suspect.history *= facts.recovery ? 1 : taken_back;
    } else {
      suspect.history *= outlived_revert;
      suspect.evidence.against = true;
      suspect.evidence.sentences.push_back("But the failure goes on after its revert, " +
                                           cite(*revert) + ".");
    }
  }
}

/// A builder cannot fail for code that it does not compile.
void apply_unbuilt(std::vector<Weighed> &range, const Case &facts, const Layout &layout) {
  for (Weighed &suspect : range)
    for (const std::string &folder : facts.fleet.unbuilt) {
      const std::vector<FileChange> &files = suspect.candidate->changes->files;
      const auto is_inside = [&](const FileChange &file) {
        return path_within(file, folder).has_value();
      };
      if (std::ranges::any_of(files, is_inside) &&
          std::ranges::all_of(files, [&](const FileChange &file) {
            return is_inside(file) || reach_of(file, facts.clues, layout).against;
          }))
        clear(suspect, "A builder that fails does not compile " + code_span(folder) + ".");
    }
}

/// All backends are linked into one tool, so now and then one breaks another's test. The builds can
/// show that, once no other commit is left.
void apply_elimination(std::vector<Weighed> &range, const Pattern &pattern) {
  constexpr int enough_builders = 2;
  constexpr int enough_builds = 4;
  const auto is_other_backend = [](const Weighed &suspect) {
    return shows(suspect.evidence, signals::other_backend);
  };
  if (pattern.failing_builders < enough_builders || pattern.failing_builds < enough_builds ||
      pattern.other_failures > 0 || std::ranges::count_if(range, is_other_backend) != 1 ||
      !std::ranges::all_of(range, [](const Weighed &suspect) { return suspect.evidence.against; }))
    return;
  Evidence &evidence = std::ranges::find_if(range, is_other_backend)->evidence;
  evidence.against = false;
  evidence.weight = evidence.reach = signals::unnamed_backend.factor;
  lead_with(evidence, "No other commit of the range changes code that the test depends on.");
}

bool may_be_miscompiled(const Case &facts) {
  const Failure &failure = facts.clues.failure;
  return facts.fleet.later_stage && !failure.test.empty() &&
         (facts.fleet.witnesses > 0 || facts.fleet.later_step ||
          failure.kind == FailureKind::Crash);
}

/// Where the same source passes under an older compiler, the log shows the miscompiled code and not
/// what miscompiled it.
void apply_later_stage(std::vector<Weighed> &range) {
  for (Weighed &suspect : range)
    if (Evidence &evidence = suspect.evidence; !evidence.against && !suspect.specific()) {
      if (evidence.weight > 1)
        evidence.sentences.emplace_back(
            "But it fails only where a just-built compiler compiled it.");
      evidence.weight = evidence.reach = 1;
      evidence.strong = false;
    }
}

/// One machine's failure, beside other builders' passes, is often a flake or a stale file. Then it
/// is no surprise that some commit was near the test or its stack.
void doubt_nearness(std::vector<Weighed> &range, const Case &facts) {
  const bool one_machine = facts.pattern.failing_builds == 1 || facts.pattern.lone_worker;
  if (one_machine && facts.fleet.witnesses > 1 && !facts.clues.failure.test.empty())
    for (Weighed &suspect : range)
      suspect.evidence.strong = suspect.specific();
}

/// Each of two commits passed its own tests, so the later one is the one that broke the branch.
void apply_conflicts(std::vector<Weighed> &range, const Failure &failure) {
  std::vector<Weighed *> halves;
  for (Weighed &suspect : range)
    if (!suspect.evidence.against && suspect.specific())
      halves.push_back(&suspect);
  if (halves.size() != 2 || !are_in_conflict(halves[0]->evidence, halves[1]->evidence, failure))
    return;
  Evidence &earlier = halves[0]->evidence;
  Evidence &later = halves[1]->evidence;
  halves[1]->conflict = &halves[0]->candidate->commit;
  later.weight = std::max(later.weight, earlier.weight);
  later.strong = true;
  earlier.weight = earlier.reach;
  earlier.strong = false;
  earlier.sentences.push_back("But the failure also needs " + cite(halves[1]->candidate->commit) +
                              ", which landed later.");
}

void apply_relapses(std::vector<Weighed> &range, const Case &facts) {
  constexpr double same_again = 200;
  constexpr double contested = 4; // Most relands have mended what they were reverted for.
  // Any change to a component can fail the same check, but few cause the very same crash.
  const auto could_too = [&](const Weighed &other) {
    return has_own_symptom(facts.clues.failure) ? other.specific() : is_close(other.evidence);
  };
  for (Weighed &suspect : range)
    if (const auto found = facts.relapses.find(suspect.candidate->commit.sha);
        found != facts.relapses.end() && !suspect.evidence.against) {
      const bool clear_cut =
          suspect.specific() || std::ranges::none_of(range, [&](const Weighed &other) {
            return &other != &suspect && could_too(other);
          });
      suspect.history *= clear_cut ? same_again : contested;
      suspect.evidence.strong = suspect.evidence.strong || clear_cut;
      lead_with(suspect.evidence,
                "It lands " + found->second + " again, whose revert had ended the same failure.");
    }
}

/// One commit that breaks two things in a build is far more common than two that break one each.
void apply_companions(std::vector<Weighed> &range, const Case &facts) {
  constexpr double broke_similar = 100;
  constexpr double broke_other = 5;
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
    evidence.strong = is_similar(*best);
    suspect.history *= evidence.strong ? broke_similar : broke_other;
    lead_with(evidence, "It broke " + code_span(best->subject) + " in the same build.");
  }
}

/// A commit's break does not go away by itself: something that landed meanwhile must have fixed it.
void apply_recovery(std::vector<Weighed> &range, const Case &facts, const Layout &layout) {
  constexpr double by_revert = 10;
  constexpr double by_named_fix = 3;
  constexpr double by_related_commit = 0.5;
  constexpr double by_each_other_commit = 0.015;
  constexpr double by_nothing = 0.0001;

  const std::vector<Candidate> &fixes = facts.recovery->commits;
  std::set<std::string_view> paths;
  double by_chance = by_nothing;
  for (const Evidence &evidence : weigh_all(fixes, facts, layout, no_end))
    by_chance += by_each_other_commit * (evidence.against ? 0 : std::max(1.0, evidence.weight));
  double by_luck = 0; // The commit only made the test flaky.
  for (const auto [rate, prior] : rates_after)
    if (!facts.clues.failure.test.empty())
      by_luck += prior * chance_at(rate, {1.0 * facts.pattern.failing_builds,
                                          1.0 * std::max(1, facts.pattern.passes_after)});
  for (const Candidate &fix : fixes)
    for (const FileChange &file : fix.changes->files)
      if (!reach_of(file, facts.clues, layout).against)
        paths.insert(file.path);
  for (Weighed &suspect : range) {
    Evidence &evidence = suspect.evidence;
    const bool reverted = recovered_with(facts, suspect.revert);
    if ((reverted || recovered_with(facts, suspect.fix)) && !evidence.against) {
      suspect.ended_with_revert = reverted;
      suspect.history *= reverted ? by_revert : by_named_fix;
      // A flake also stops by the next build, whatever is reverted meanwhile.
      evidence.strong = evidence.strong || facts.pattern.failing_builds > 1;
      evidence.sentences.push_back(reverted ? "The failure stopped with its revert, " +
                                                  cite(*suspect.revert) + "."
                                            : "The failure stopped with " + cite(*suspect.fix) +
                                                  ", which says that it fixes it.");
      continue;
    }
    const bool related = std::ranges::any_of(suspect.candidate->changes->files,
                                             [&](const auto &f) { return paths.contains(f.path); });
    suspect.history *= (related ? by_related_commit : std::min(by_chance, by_related_commit)) +
                       (suspect.specific() ? by_luck : 0);
  }
}

void apply_spell(std::vector<Weighed> &range, const Spell &spell) {
  for (Weighed &suspect : range) {
    const Commit *mend = suspect.revert ? suspect.revert : suspect.fix;
    suspect.history *=
        chance_from(spell, suspect.candidate->commit.position, mend ? mend->position : no_end);
  }
}

} // namespace

bool are_in_conflict(const Evidence &a, const Evidence &b, const Failure &failure) {
  // Both halves of a build error have its name: one begins to use it, and the other removes it.
  if (is_build_error(failure) && a.changed_cause && b.changed_cause)
    return a.exhibit && b.exhibit && a.exhibit->line.added != b.exhibit->line.added;
  return a.wrote_site != b.wrote_site && a.changed_cause != b.changed_cause &&
         a.wrote_site != a.changed_cause;
}

double weigh_earlier(const std::vector<Candidate> &earlier, const Case &facts,
                     const Layout &layout) {
  double most = 0;
  // Adding the test does not count, since tests often land just ahead of the change that they are
  // for. Nor does the first commit, which adds everything.
  for (size_t i = 0; const Evidence &evidence : weigh_all(earlier, facts, layout, no_end))
    if (earlier[i++].commit.position > 0 && (evidence.changed_cause || is_on_stack(evidence)))
      most = std::max(most, evidence.weight);
  return most;
}

std::vector<Weighed> weigh_range(const Case &facts, const Layout &layout) {
  std::vector<Weighed> range;
  range.reserve(facts.range.size());
  for (Evidence &evidence : weigh_all(facts.range, facts, layout, facts.test_red_since))
    range.push_back({&facts.range[range.size()], std::move(evidence)});
  if (range.empty())
    return range;
  apply_unbuilt(range, facts, layout);
  if (!facts.spell)
    apply_elimination(range, facts.pattern);
  apply_reverts(range, facts);
  for (Weighed &suspect : range)
    if (contains(facts.rulings.rejected, suspect.candidate->commit.sha)) {
      clear(suspect, "A person has ruled it out.");
      suspect.history = 0;
    }
  if (may_be_miscompiled(facts))
    apply_later_stage(range);
  doubt_nearness(range, facts);
  apply_conflicts(range, facts.clues.failure);
  apply_relapses(range, facts);
  apply_companions(range, facts);
  if (facts.recovery)
    apply_recovery(range, facts, layout);
  if (facts.spell)
    apply_spell(range, *facts.spell);
  // Ties go by hash, because a commit's place in the range is no evidence.
  std::ranges::sort(range, {}, [&](const Weighed &suspect) {
    const std::string_view sha = suspect.candidate->commit.sha;
    return std::tuple(sha != facts.rulings.confirmed, -suspect.weight(), sha);
  });
  return range;
}

} // namespace culprit
