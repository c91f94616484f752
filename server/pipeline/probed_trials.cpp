#include "server/pipeline/probed_trials.h"

#include "server/pipeline/bisections.h"
#include "server/triage/paths.h"
#include "storage/bisections.h"
#include "storage/commits.h"

namespace culprit {
namespace {

void note_prior(Trial &trial, const Bisection &bisection, const Search &search) {
  trial.bisection = bisection;
  trial.bisection->prior = search.prior;
  for (const Candidate &candidate : trial.loaded.facts.range)
    for (const FileChange &file : candidate.changes->files)
      trial.bisection->crosses_build_files |= is_build_file(file.path);
}

} // namespace

ProbedTrials::ProbedTrials(Db &db, Workbench &bench, const std::string &track)
    : db_(db), bench_(bench), track_(track), bisections_(bisections_of_track(db, track)) {}

void ProbedTrials::weigh(Trial &trial) {
  const Case &facts = trial.loaded.facts;
  trial.unprobed.reset();
  for (const auto &[bisection, build] : bisections_)
    if (std::ranges::count(trial.sightings, build, &Sighting::build) > 0)
      if (std::optional<LoadedProbes> probes =
              load_probes(db_, bisection, track_, facts.clues.failure)) {
        probes->range.search.prior = prior_of(facts, bench_.layout, probes->range);
        if (bisection.state == BisectionState::Running && bisection.track == track_)
          note_prior(trial, bisection, probes->range.search);
        // An earlier bisection stands until a later one has something to say.
        if (probes->range.search.total().failures > 0 && weigh_probes(trial, probes->range))
          return;
      }
}

bool ProbedTrials::weigh_probes(Trial &trial, const ProbedRange &probed) {
  const AnswerKind kind = find_answer(probed.search).kind;
  const bool settled = kind == AnswerKind::Commit || kind == AnswerKind::NoCommit;
  if (!settled && trial.unprobed)
    return false;
  Case facts = trial.loaded.facts;
  Judgement of_fleet = trial.unprobed ? judge(facts, bench_.layout) : std::move(trial.judgement);
  // A build that passed by luck may have moved the range past the commit.
  if (const std::optional<Position> found = bisected_commit(facts, probed);
      found && *found < facts.range.front().commit.position) {
    const Case wider = load_case(db_, bench_,
                                 {track_,
                                  trial.episode,
                                  facts.clues.failure,
                                  "",
                                  {.confirmed = commit_at(db_, *found).value().sha}})
                           .facts;
    facts.range = wider.range;
    facts.good = wider.good;
    facts.undoings = wider.undoings;
  }
  Verdict unprobed = of_fleet.verdict;
  trial.judgement = judge_with_probes(std::move(facts), bench_.layout, probed, std::move(of_fleet));
  trial.unprobed.reset();
  if (!settled && trial.judgement.verdict.cause == unprobed.cause)
    trial.unprobed = std::move(unprobed);
  return settled;
}

} // namespace culprit
