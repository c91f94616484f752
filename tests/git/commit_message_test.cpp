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

TEST(CommitMessage, SaysWhatItUndoes) {
  struct Row {
    const char *title, *body;
    std::optional<Undo> undo;
  };
  const Row rows[] = {
      {"Revert \"T (#1)\"", "This reverts commit abcdef1, as it broke a bot.",
       Undo{false, {"abcdef1"}, std::nullopt, "T (#1)"}},
      {"Revert \"T\" (#2)", "It fails.\n\nReverts llvm/llvm-project#1", Undo{false, {}, 1, "T"}},
      {"[X] Revert T", "", Undo{false, {}, std::nullopt, "T"}},
      {"Back out two changes", "This reverts commit 1111111.\nThis reverts commit 2222222.",
       Undo{false, {"1111111", "2222222"}, std::nullopt, ""}},
      {"Reapply \"T (#1)\" (#3)", "This reverts commit 3333333.",
       Undo{true, {"3333333"}, std::nullopt, "T (#1)"}},
      {"Revert \"Reland \"T\"\"", "", Undo{false, {}, std::nullopt, "Reland \"T\""}},
      {"Partially revert \"T\"", "This reverts commit abcdef1.", std::nullopt},
      {"Teach the parser to revert state", "It reverts commit abcdef1 in spirit.", std::nullopt},
  };
  for (const Row &row : rows)
    EXPECT_EQ(parse_undo(row.title, row.body), row.undo) << row.title;
  EXPECT_TRUE(parse_undo("Revert \"[X] Fold partial loads\"", "").has_value());
  EXPECT_TRUE(parse_undo("Revert [X] Fold partial loads", "").has_value());
}

} // namespace
} // namespace culprit
