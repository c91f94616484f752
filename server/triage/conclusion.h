// conclusion.h - From weights to a cause, and the sentence that gives the reason.
//
// The commits of the range and the explanations without a commit share a probability of 1. A wrong
// blame costs more than a late one, so blame needs 0.9 and also either strong evidence or a second
// failing build.
#pragma once
#include "server/triage/no_commit.h"
#include "server/triage/suspects.h"

namespace culprit {

constexpr double sure_enough = 0.9;
/// From here on, the leading suspect of an undecided failure is worth naming.
constexpr double likely = 0.5;
constexpr double machine_fault = 0.99; ///< The probability that a log which says so is right.

struct Conclusion {
  Cause cause = Cause::Unknown;
  std::string reason;
};

/// The probabilities of the explanations.
struct Shares {
  double total = 1; ///< Of the weights.
  double leader = 0, none = 0;
};

/// `ranked` is heaviest first. A machine's fault replaces `none`.
Shares share_out(const Case &facts, const std::vector<Weighed> &ranked, NoCommit &none);

/// What a person has decided, if anything. It changes `ranked` and `shares` to match.
std::optional<Conclusion> overrule(const Case &facts, std::vector<Weighed> &ranked, Shares &shares);

/// `leader` is null if the range is empty.
Conclusion conclude(const Case &facts, const Weighed *leader, const Shares &shares,
                    const NoCommit &none);

Conclusion blame_the_machine();

} // namespace culprit
