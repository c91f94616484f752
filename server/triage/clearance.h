// clearance.h - Another bot blamed a PR for a build. Can the PR be cleared, and in what words?
//
// A wrong acquittal sends an author away from a real break, so every failure of every build that
// the PR is blamed for needs an explanation other than the PR.
#pragma once
#include "storage/records/incident.h"
#include "storage/records/post.h"

namespace culprit {

struct ExplainedFailure {
  std::string subject;
  Verdict verdict;
  std::optional<Id> incident;
};

/// Why `commit` caused none of a build's `failures`, as Markdown; empty if that cannot be said.
std::string defend(const std::string &commit, const std::vector<ExplainedFailure> &failures,
                   const std::string &dashboard_url);

/// The reply to all of `accuser`'s comments on one PR. `cleared` is false once it no longer holds.
std::string clearance_body(std::string_view accuser, const std::vector<Accusation> &accusations,
                           bool cleared);

} // namespace culprit
