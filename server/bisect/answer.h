// answer.h - When may a bisection stop, and what does it say then?
//
// The log steers the probes but never gives the answer: an answer must be 0.99 sure from the probes
// alone, with every commit equally suspect. A commit is named only once the failure has been seen
// with it and a pass without it, so a command that always fails, or never does, blames nobody.
#pragma once
#include "server/bisect/posterior.h"

namespace culprit {

constexpr double sure_to_stop = 0.99;

enum class AnswerKind {
  Commit,
  NoCommit,      ///< It fails at the same rate everywhere, which may be never or always.
  Skipped,       ///< Skips leave several commits.
  Contradiction, ///< Trusted results disagree.
  Unfinished,
};
constexpr std::array<std::string_view, 5> names(AnswerKind /*tag*/) {
  return {"commit", "no-commit", "skipped", "contradiction", "unfinished"};
}

struct Answer {
  AnswerKind kind = AnswerKind::Unfinished;
  int first = 0, last = 0; ///< The commit, or those that skips leave.
  double probability = 0;
};

Answer find_answer(const Search &search);

/// The end that must still be probed before the answer that the results point at can be given.
std::optional<int> end_to_check(const Search &search);

struct Standout {
  int point = 0;
  double probability = 0;
};
/// The likeliest commits first, as many as hold `share` of the commits' probability, up to `most`.
std::vector<Standout> leading_suspects(const Search &search, const Posterior &posterior,
                                       size_t most, double share = sure_to_stop);

/// A sentence on what the probes showed, for a commit or for none.
std::string describe_results(const Search &search, const Answer &answer);

} // namespace culprit
