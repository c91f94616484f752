#include "server/git/commit_message.h"

#include <gtest/gtest.h>

namespace culprit {
namespace {

TEST(CommitMessage, NamesItsOwnPr) {
  const std::pair<const char *, std::optional<int>> cases[] = {
      {"[X] Do it (#12)", 12},
      {"Merge pull request #34 from fork/branch", 34},
      {"Revert \"[X] Do it (#12)\" (#56)", 56},
      {"Revert \"[X] Do it (#12)\"", std::nullopt},
      {"Revert \"[X] Do it (#12)", std::nullopt},
      {"Follow up on (#12) with a test", std::nullopt},
      {"Overflow (#99999999999)", std::nullopt},
      {"Caf\xE9 (#7)", 7},
  };
  for (const auto &[title, pr] : cases)
    EXPECT_EQ(parse_pr(title), pr) << title;
}

/// The kind, then each hash, PR and title.
std::string describe(const std::optional<Undo> &undo) {
  if (!undo)
    return "";
  std::string text = undo->fix ? "fix" : "revert";
  if (undo->reland)
    text = "reland";
  for (const std::string &hash : undo->commits)
    text += " " + hash;
  for (const int pr : undo->prs)
    text += " #" + std::to_string(pr);
  for (const std::string &title : undo->titles)
    text += " <" + title + ">";
  return text;
}

struct Row {
  const char *title, *body, *undo;
};

void expect(std::initializer_list<Row> rows) {
  for (const Row &row : rows)
    EXPECT_EQ(describe(parse_undo(row.title, row.body)), row.undo) << row.title << "\n" << row.body;
}

TEST(CommitMessage, Reverts) {
  expect({
      {"Revert \"T (#1)\"", "This reverts commit abcdef1, as it broke a bot.",
       "revert abcdef1 <T (#1)>"},
      {"Revert \"T\" (#2)", "It fails.\n\nReverts llvm/llvm-project#1", "revert #1 <T>"},
      {"Revert \"T (#1)", "", "revert <T (#1)>"},
      {"[X] Revert T", "", "revert <T> <[X] T>"},
      {"Temporarily revert \"T\" for now", "", "revert <T>"},
      {"Revert #12 (#13)", "", "revert #12"},
      {"Revert pr12", "", "revert #12"},
      {"Revert PR #12 and #13 because of #14", "", "revert #12 #13"},
      {"Revert https://github.com/llvm/llvm-project/pull/12", "", "revert #12"},
      {"lld: Revert commit 1111111 and 2222222", "", "revert 1111111 2222222"},
      {"Revert 1111111 \"T\"", "", "revert 1111111"},
      {"Revert 1111111, 2222222 made it needless", "", "revert 1111111"},
      {"Make the bots green", "This reverts commit 1111111\nThis reverts commit 2222222",
       "revert 1111111 2222222"},
      {"Make the bots green", "They hang. This reverts commits 1111111,\n2222222 and 3333333.",
       "revert 1111111 2222222 3333333"},
      {"Make the bots green",
       "This reverts the following commits:\n - 1111111 A\n - #2 B\n\n3333333 stays.",
       "revert 1111111 #2"},
      {"Make the bots green", "This reverts commit 1111111, reversing\nchanges made to 2222222.",
       "revert 1111111"},
      {"Revert \"A long ti\u2026 (#2)", "\u2026tle (#1)\"\n\nIt hangs.",
       "revert <A long title (#1)>"},
      {"Revert \"Reland \"T\"\"", "", "revert <Reland \"T\">"},
      {"Revert \"Revert \"T\"\"", "", "revert <Revert \"T\">"},
      {"Reapply \"Revert \"T\"\"", "", "revert <T>"},
      {"Revert \"Fold part of a load\"", "", "revert <Fold part of a load>"},
      {"Revert [X] Fold partial loads", "", "revert <[X] Fold partial loads>"},
      {"Revert \"T\"", "This reverts commit 1111111.\nThis partially reverts commit 2222222.",
       "revert 1111111 <T>"},
      {"Revert \"T\"", "Fixes the build after #1.", "revert <T>"},
  });
}

TEST(CommitMessage, Relands) {
  expect({
      {"Reapply \"T (#1)\" (#3)", "This reverts commit 3333333.", "reland 3333333 <T (#1)>"},
      {"[X] Re-land T", "", "reland <T> <[X] T>"},
      {"Recommit: T", "Fixes a leak in #1.", "reland <T>"},
      {"Reland #1 with a fix", "", "reland #1"},
      {"[Reland][X] T (#3)", "", "reland <[X] T (#3)>"},
      {"[X] T (take 2) (#3)", "", "reland <[X] T>"},
      {"T - 2nd attempt", "", "reland <T>"},
      {"T (reland)", "", "reland <T>"},
      {"T", "This relands #1, which was reverted in #2.", "reland #1"},
  });
}

TEST(CommitMessage, PartialRevertsAreFixes) {
  expect({
      {"Partially revert \"T\"", "This reverts commit abcdef1.", "fix abcdef1 <T>"},
      {"Revert \"T\" (partial)", "This reverts commit abcdef1.", "fix abcdef1 <T>"},
      {"Revert \"T\"", "This partially reverts commit abcdef1.", "fix abcdef1 <T>"},
      {"Revert \"T\"", "This reverts commit abcdef1 in part.", "fix abcdef1 <T>"},
      {"Revert \"T\"", "This reverts commit abcdef1.\n\nThis only reverts the driver.",
       "fix abcdef1 <T>"},
      {"Revert the driver part of #1", "", "fix #1"},
      {"Keep the old flag", "This reverts a part of abcdef1.", "fix abcdef1"},
  });
}

TEST(CommitMessage, ForwardFixes) {
  expect({
      {"[X] Fix build after #1 (#2)", "", "fix #1"},
      {"Fix test after abc1234", "", "fix abc1234"},
      {"Update the checks after #1 and #2", "", "fix #1 #2"},
      {"Add an include", "Follow-up to #1.", "fix #1"},
      {"Add an include", "Fixes https://github.com/llvm/llvm-project/pull/1#issuecomment-5",
       "fix #1"},
      {"Add an include", "This fixes a warning that was\nintroduced in abc1234.", "fix abc1234"},
      {"Add an include", "Fixes #1", "fix #1"},
      {"Revert the default to off", "Fixes a hang caused by #1.", "fix #1"},
  });
}

TEST(CommitMessage, MentionsUndoNothing) {
  expect({
      {"Teach the parser to revert state", "It reverts commit abcdef1 in spirit.", ""},
      {"Revert to the old default", "", ""},
      {"Reverting back to small pages (#2)", "", ""},
      {"Revertible edits", "", ""},
      {"Add a test", "We may have to\nrevert abcdef1 if it fails.", ""},
      {"Add a test", "This reverts #1's change to the driver.", ""},
      {"Bump a library", "Its log:\n\n    This reverts commit abcdef1.\n\n> Reverts a/b#1", ""},
      {"Fix a crash (#2)", "Fixes https://github.com/llvm/llvm-project/issues/1", ""},
      {"Fix PR1234", "", ""},
      {"Fix a leak", "Fix it here too, similar to #1. This does not fix #2.", ""},
      {"Add a test for the fix in abc1234", "", ""},
      {"[bazel] Fix build after #1", "", ""},
      {"[gn build] Port abc1234", "", ""},
  });
}

} // namespace
} // namespace culprit
