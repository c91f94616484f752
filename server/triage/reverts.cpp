#include "server/triage/reverts.h"

#include "storage/records/text.h"

namespace culprit {
namespace {

using parsing::Text;

/// A title without the PR numbers at its end, and the first of those.
struct Title {
  Text words;
  std::optional<int> pr;

  explicit Title(Text title) : words(title) {
    while (words.ends_with(')')) {
      const size_t open = words.rfind(" (#");
      Text number = open == Text::npos ? Text() : words.substr(open + 3);
      const std::optional<int> found = parsing::consume_number(number);
      if (!found || number != ")")
        break;
      pr = found;
      words = words.substr(0, open);
    }
    parsing::consume_suffix(words, ".");
  }
};

/// Retyping and rewrapping a title change its spaces and capitals.
bool same_words(Text a, Text b) {
  const auto lower = [](char c) { return parsing::is_upper(c) ? c - 'A' + 'a' : c; };
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    parsing::consume_while(a, parsing::is_blank);
    parsing::consume_while(b, parsing::is_blank);
    if (a.empty() || b.empty() || lower(a.front()) != lower(b.front()))
      return a.empty() && b.empty();
  }
}

bool is_revert(const Commit &commit) {
  return commit.undo && !commit.undo->reland && !commit.undo->fix;
}

bool cites(const Undo &undo, const Commit &commit) {
  return std::ranges::any_of(
             undo.commits, [&](const std::string &hash) { return commit.sha.starts_with(hash); }) ||
         (commit.pr && std::ranges::find(undo.prs, *commit.pr) != undo.prs.end());
}

/// Whether `later` names `title`, which is that of `commit` or of what `commit` relands. Titles
/// repeat ("Fix a typo"), so one counts with its PR's number, or else soon after and with nothing
/// better to go by.
bool names_title(const Commit &later, const Commit &commit, const Title &title) {
  constexpr Time soon = Time{30} * 24 * 3600;
  const Undo &undo = *later.undo;
  return std::ranges::any_of(undo.titles, [&](const std::string &text) {
    const Title named(text);
    if (!same_words(named.words, title.words))
      return false;
    if (named.pr && named.pr == title.pr)
      return true;
    if (named.pr && title.pr && named.pr != later.pr)
      return false;
    // What a reland cites is usually the revert.
    return undo.reland ||
           (undo.commits.empty() && undo.prs.empty() && later.time - commit.time <= soon);
  });
}

bool names(const Commit &later, const Commit &commit) {
  if (cites(*later.undo, commit))
    return true;
  if (later.undo->titles.empty())
    return false;
  const auto is_named = [&](Text title) { return names_title(later, commit, Title(title)); };
  return is_named(commit.title) ||
         (commit.undo && commit.undo->reland && std::ranges::any_of(commit.undo->titles, is_named));
}

bool reverts(const Commit &later, const Commit &commit) {
  if (later.undo->reland) // It undoes the revert that it cites, but never the original.
    return is_revert(commit) && cites(*later.undo, commit);
  return names(later, commit);
}

} // namespace

Fate find_fate(const Commit &commit, const std::vector<Commit> &undoings) {
  Fate fate;
  for (const Commit &later : undoings) {
    if (later.position <= commit.position || !later.undo)
      continue;
    if (later.undo->fix) {
      if (!fate.fix && !fate.revert && names(later, commit))
        fate.fix = &later;
    } else if (!fate.revert) {
      fate.revert = reverts(later, commit) ? &later : nullptr;
    } else if (reverts(later, *fate.revert) || (later.undo->reland && names(later, commit))) {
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
