#include "server/pipeline/trials.h"

#include "server/pipeline/probed_trials.h"
#include "server/triage/configuration.h"
#include "storage/decisions.h"
#include "storage/failures.h"

#include <fmt/format.h>

#include <set>

namespace culprit {
namespace {

bool outlived_reland(const Trial &trial) {
  const std::optional<Commit> &reland = trial.judgement.reland;
  return reland && reland->position <= trial.episode.last_fail();
}

bool was_mended(const Trial &trial) {
  const Judgement &judgement = trial.judgement;
  return (judgement.revert && judgement.revert->position <=
                                  (trial.episode.end ? trial.episode.end->run.position : no_end)) ||
         (judgement.strong && judgement.fix_related && trial.episode.failures.size() > 1);
}

/// Whether it may be one strike of a test that fails now and then.
bool may_be_a_strike(const Trial &trial) {
  constexpr size_t longest_streak = 12;
  const Judgement &judgement = trial.judgement;
  return !trial.loaded.facts.rulings.flake && !trial.loaded.disabled &&
         judgement.verdict.cause != Cause::Infra && trial.episode.failures.size() <= longest_streak;
}

/// Then the last pass may have been luck, and the cause may lie before it.
bool rests_on_a_short_streak(const Trial &trial) {
  constexpr int longest = 3;
  constexpr int largest_crowd = 3; // More tests than that did not all pass by luck.
  const Case &facts = trial.loaded.facts;
  return trial.judgement.verdict.cause == Cause::Regression && !trial.judgement.strong &&
         !facts.spell && !facts.clues.failure.test.empty() &&
         facts.pattern.failing_builds <= longest && facts.clues.crowd <= largest_crowd;
}

class Court {
public:
  Court(Db &db, Workbench &bench, const std::string &track, const TrackHistory &history,
        const Companions &companions)
      : db_(db), bench_(bench), track_(track), history_(history), companions_(companions),
        decisions_(decisions_of_track(db, track)), probes_(db, bench, track) {}

  /// Judges each episode alone, and then again knowing how often the track fails for no reason.
  std::vector<Trial> try_episodes() {
    const std::vector<Episode> episodes = find_episodes(history_.observations);
    const auto run = [&](Trial &trial, size_t index, const std::vector<Explanation> &explanations) {
      trial.loaded.facts.pattern =
          find_pattern(episodes[index], episodes, explanations, history_.observations);
      decide(trial);
    };
    std::vector<Trial> trials;
    std::vector<Explanation> explanations;
    for (const Episode &episode : episodes) {
      Trial &trial = trials.emplace_back(prepare(episode));
      run(trial, trials.size() - 1, {});
      explanations.push_back(explanation_of(trial.judgement, trial.loaded.facts));
      relapses_.insert(trial.judgement.relapses.begin(), trial.judgement.relapses.end());
    }
    for (size_t index = 0; index < trials.size() && trials.size() > 1; ++index)
      run(trials[index], index, explanations);
    return trials;
  }

  /// Replaces the episodes that came and went with one trial, if a commit seems to have begun them.
  void try_spell(std::vector<Trial> &trials) {
    // An undecided spell is given up for a flake, or it would be judged whole for ever.
    constexpr size_t most_undecided = 40;
    const auto first = std::ranges::find_if_not(trials, was_mended);
    const auto last = std::find_if_not(first, trials.end(), may_be_a_strike);
    std::vector<const Episode *> parts;
    for (auto trial = first; trial != last; ++trial)
      parts.push_back(&trial->episode);
    std::optional<Trial> whole = try_as_one(parts);
    if (whole && outlived_reland(*whole)) { // What follows is the reland's doing.
      std::erase_if(parts, [&](const Episode *part) {
        return part->first_fail() >= whole->judgement.revert->position;
      });
      whole = try_as_one(parts);
    }
    if (!whole)
      return;
    const Judgement &judgement = whole->judgement;
    // Two runs may be chance, or two breaks, unless the log of both points at one commit.
    const bool pointed_at =
        judgement.specific || (judgement.on_stack && whole->episode.failures.size() > 2);
    if (parts.size() == 2 && (!pointed_at || first[1].judgement.specific))
      return;
    if (judgement.verdict.cause == Cause::Regression ||
        (judgement.no_commit <= 1 - sure_enough && parts.size() <= most_undecided))
      trials.insert(trials.erase(first, first + std::ssize(parts)), std::move(*whole));
  }

private:
  void decide(Trial &trial) {
    constexpr Position just_before = 10;
    Case &facts = trial.loaded.facts;
    trial.judgement = judge(facts, bench_.layout);
    if (rests_on_a_short_streak(trial) && facts.earlier_evidence == 0) {
      facts.earlier_evidence =
          weigh_earlier(load_commits_before(db_, bench_, facts, just_before), facts, bench_.layout);
      if (facts.earlier_evidence > 0)
        trial.judgement = judge(facts, bench_.layout);
    }
    probes_.weigh(trial);
  }

  Trial prepare(const Episode &episode) {
    Trial trial{episode};
    std::set<std::string> names;
    std::set<int> lanes;
    bool later_stage = true, later_step = true;
    for (const Observation *failure : episode.failures) {
      if (const std::string &step = history_.lane_steps[failure->lane];
          lanes.insert(failure->lane).second) {
        names.insert({failure->builder, step});
        later_stage = later_stage && is_later_stage(failure->builder, step);
        later_step = later_step && is_later_stage("", step);
      }
      for (auto [it, end] = history_.sightings_of.equal_range({failure->lane, failure->run.build});
           it != end; ++it)
        trial.sightings.push_back(history_.sightings[it->second]);
    }
    const Failure failure = load_failure(db_, trial.sightings.front().failure).value().failure;
    trial.loaded = load_case(db_, bench_,
                             {track_, episode, failure, fmt::to_string(fmt::join(names, " ")),
                              find_rulings(decisions_, episode)});
    trial.loaded.facts.fleet.later_stage = later_stage;
    trial.loaded.facts.fleet.later_step = later_step;
    trial.loaded.facts.relapses = relapses_;
    if (const auto found = companions_.find(trial.sightings.front().build);
        found != companions_.end())
      trial.loaded.facts.companions = found->second;
    return trial;
  }

  std::optional<Trial> try_as_one(const std::vector<const Episode *> &parts) {
    std::optional<Spell> spell =
        history_.failed_earlier ? std::nullopt : find_spell(parts, history_.observations);
    if (!spell)
      return std::nullopt;
    Trial trial = prepare(spell->episode);
    Case &facts = trial.loaded.facts;
    if (facts.clues.failure.test.empty() || !facts.open_range.empty())
      return std::nullopt;
    facts.pattern = find_pattern(spell->episode, {}, {}, history_.observations);
    facts.fleet.witnesses = 0; // They may only have been lucky.
    facts.spell = std::move(spell);
    decide(trial);
    return trial;
  }

  Db &db_;
  Workbench &bench_;
  const std::string &track_;
  const TrackHistory &history_;
  const Companions &companions_;
  const std::vector<ScopedDecision> decisions_;
  ProbedTrials probes_;
  std::map<std::string, std::string> relapses_; ///< From the trials so far.
};

/// A slow builder may never build the commits between a revert and its reland. What fails after the
/// reland is still the reland's doing. Returns whether `history` got passes that say so.
bool split_at_relands(TrackHistory &history, const std::vector<Trial> &trials) {
  std::vector<Observation> passes;
  for (const Trial &trial : trials)
    if (outlived_reland(trial))
      std::ranges::copy(assume_passes(trial.episode, trial.judgement.revert->position),
                        std::back_inserter(passes));
  if (passes.empty())
    return false;
  history.observations.insert(history.observations.end(), passes.begin(), passes.end());
  sort_observations(history.observations);
  return true;
}

} // namespace

std::vector<Trial> run_trials(Db &db, Workbench &bench, const std::string &track,
                              TrackHistory &history, const Companions &companions) {
  constexpr int most_relands = 5;
  Court court(db, bench, track, history, companions);
  std::vector<Trial> trials;
  int relands = 0;
  do {
    trials = court.try_episodes();
  } while (relands++ < most_relands && split_at_relands(history, trials));
  court.try_spell(trials);
  return trials;
}

} // namespace culprit
