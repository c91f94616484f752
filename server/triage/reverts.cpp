#include "server/triage/reverts.h"

namespace culprit {
namespace {

std::string_view without_pr_numbers(std::string_view title) {
  for (size_t open = title.rfind(" (#"); title.ends_with(')') && open != std::string_view::npos;
       open = title.rfind(" (#"))
    title = title.substr(0, open);
  return title;
}

bool names_hash(const Undo &undo, const Commit &commit) {
  return std::ranges::any_of(undo.commits,
                             [&](const std::string &hash) { return commit.sha.starts_with(hash); });
}

bool names_title(const Undo &undo, const Commit &commit) {
  return !undo.title.empty() && without_pr_numbers(undo.title) == without_pr_numbers(commit.title);
}

bool reverts(const Undo &undo, const Commit &commit) {
  if (undo.reland) // It names the revert that it undoes, or by mistake the original.
    return commit.undo && !commit.undo->reland && names_hash(undo, commit);
  if (names_hash(undo, commit) || (undo.pr && undo.pr == commit.pr))
    return true;
  // Titles repeat ("Fix a typo"), so one counts only with its PR's number or with nothing better.
  return (commit.pr && undo.title == commit.title) ||
         (undo.commits.empty() && !undo.pr && names_title(undo, commit));
}

} // namespace

Fate find_fate(const Commit &commit, const std::vector<Commit> &undoings) {
  Fate fate;
  for (const Commit &later : undoings) {
    if (later.position <= commit.position)
      continue;
    const Undo &undo = *later.undo;
    if (!fate.revert) {
      fate.revert = reverts(undo, commit) ? &later : nullptr;
    } else if (reverts(undo, *fate.revert) || (undo.reland && names_title(undo, commit))) {
      fate.reland = &later;
      break;
    }
  }
  return fate;
}

std::string cite(const Commit &commit) {
  return commit.pr ? "#" + std::to_string(*commit.pr) : short_sha(commit.sha);
}

} // namespace culprit
