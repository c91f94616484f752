#include "server/triage/revert_remedy.h"

#include "server/triage/reverts.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::string note_on(const RevertPlan &plan) {
  const std::string tip = short_sha(plan.tip);
  switch (plan.check) {
  case RevertCheck::Clean:
    return plan.commits.size() == 1
               ? fmt::format("It reverts cleanly on {}.", tip)
               : fmt::format("It reverts cleanly on {} after {} stacked on it.", tip,
                             count_of(std::ssize(plan.commits) - 1, "later commit"));
  case RevertCheck::Reverted:
    return plan.reverted_by ? fmt::format("It was reverted by {}.", cite(*plan.reverted_by))
                            : fmt::format("Its changes are already undone in {}.", tip);
  case RevertCheck::Tangled:
    return fmt::format("No clean revert was found on {} within the limits of the search.", tip);
  case RevertCheck::Unchecked:
    break;
  }
  return "A revert could not be tried, as the files that it needs could not be read.";
}

} // namespace

void describe_revert(const RevertPlan &plan, Remedy &remedy) {
  constexpr size_t hash_digits = 12; // Ten are nearly ambiguous among LLVM's objects.
  remedy.revert_check = plan.check;
  remedy.checked_against = plan.check == RevertCheck::Unchecked ? "" : plan.tip;
  remedy.revert_note = note_on(plan);
  remedy.reverts = plan.commits;
  remedy.revert.clear();
  if (plan.commits.empty())
    return;
  remedy.revert = plan.has_merge ? "git revert -m 1" : "git revert";
  for (const Commit &commit : plan.commits)
    remedy.revert += " " + commit.sha.substr(0, hash_digits);
}

} // namespace culprit
