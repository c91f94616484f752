// simulated_search.h - A bisection of a made-up failure, with dice in place of builds.
#pragma once
#include "server/bisect/answer.h"
#include "server/bisect/next_probe.h"

#include <random>
#include <set>

namespace culprit {

struct SimulatedFailure {
  int culprit = 0; ///< A point. Equal rates mean that no commit did it.
  double before = 0, after = 1;
  std::set<int> skipped;

  bool is_answered_by(const Answer &answer) const {
    return before == after ? answer.kind == AnswerKind::NoCommit
                           : answer.kind == AnswerKind::Commit && answer.first == culprit;
  }
};

struct SimulatedSearch {
  Answer answer;
  int runs = 0;
  int rounds = 0; ///< The time taken, where each probe takes 1.
};

inline SimulatedSearch simulate(Search search, const SimulatedFailure &failure,
                                std::mt19937 &random, size_t jobs = 1) {
  constexpr int most_runs = 1000;
  SimulatedSearch done;
  while ((done.answer = find_answer(search)).kind == AnswerKind::Unfinished &&
         done.runs < most_runs) {
    std::vector<int> running;
    for (std::optional<int> point; running.size() < jobs && (point = next_probe(search, running));)
      running.push_back(*point);
    if (running.empty())
      break;
    for (const int point : running) {
      std::bernoulli_distribution fails(point >= failure.culprit ? failure.after : failure.before);
      search.add(point, failure.skipped.contains(point) ? ProbeResult::Skip
                        : fails(random)                 ? ProbeResult::Bad
                                                        : ProbeResult::Good);
    }
    done.runs += static_cast<int>(running.size());
    ++done.rounds;
  }
  return done;
}

} // namespace culprit
