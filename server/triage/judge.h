// judge.h - Names a commit, or nobody.
#pragma once
#include "server/triage/conclusion.h"
#include "server/triage/overall_verdict.h"

namespace culprit {

struct Judgement {
  Verdict verdict;
  double no_commit = 0; ///< The probability that no commit did it.
  bool strong = false;  ///< A commit is blamed, on strong evidence.
  /// It is sure enough to vouch for other tests: being near one of many that fail is not.
  bool proven = false;
  bool specific = false; ///< That evidence is in the very text that failed.
  bool on_stack = false; ///< The blamed commit changes a function that was running at the crash.
  std::optional<Commit> revert; ///< Of the blamed commit.
  std::optional<Commit> reland; ///< What undid that again.
  std::optional<Commit> fix; ///< What ended the failures, if it was no revert and one stands out.
  /// For Case::relapses: the relands of the blamed commit, and of any whose revert ended it.
  std::map<std::string, std::string> relapses;
  bool fix_related = false; ///< That names the blamed commit, or changes its files or the test.
};

Judgement judge(const Case &facts, const Layout &layout);

/// The newest of `earlier`, commits from just before the range, that the blamed one conflicts with.
std::optional<Commit> find_conflict(const Case &facts, const std::string &blamed,
                                    const std::vector<Candidate> &earlier, const Layout &layout);

/// Given the judgement of an episode on its own. What is unexplained counts as the track's
/// flakiness.
Explanation explanation_of(const Judgement &alone, const Case &facts);

/// The verdict on a failure that has no place in the branch's history. `why` is a sentence.
Verdict judge_without_history(const Failure &failure, const std::string &why);

/// Whether `a` should speak for a group rather than `b`.
bool outranks(Cause a, double a_confidence, Cause b, double b_confidence);

} // namespace culprit
