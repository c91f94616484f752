#include "server/git/commit_message.h"
#include "server/triage/reverts.h"

#include <gtest/gtest.h>

namespace culprit {
namespace {

struct Message {
  const char *title, *body = "";
  int day = 0;
};

/// The places of the revert, reland and fix of the first message; 0 for none. The hash of the
/// first is all "a", of the second all "b", and so on.
std::array<Position, 3> fate_of_first(const std::vector<Message> &messages) {
  std::vector<Commit> commits;
  commits.reserve(messages.size());
  for (const Message &message : messages)
    commits.push_back({.sha = std::string(40, static_cast<char>('a' + commits.size())),
                       .position = static_cast<Position>(commits.size()),
                       .title = message.title,
                       .time = Time{message.day} * 86'400,
                       .pr = parse_pr(message.title),
                       .undo = parse_undo(message.title, message.body)});
  const Fate fate = find_fate(commits.front(), commits);
  const auto place = [](const Commit *commit) { return commit ? commit->position : 0; };
  return {place(fate.revert), place(fate.reland), place(fate.fix)};
}

TEST(Fate, FollowsTheMessages) {
  struct Row {
    const char *name;
    std::vector<Message> messages;
    std::array<Position, 3> fate;
  };
  const Row rows[] = {
      {"by hash", {{"T"}, {"Revert aaaaaaa"}}, {1, 0, 0}},
      {"by PR", {{"T (#1)"}, {"Revert #2 and #1"}}, {1, 0, 0}},
      {"by title", {{"[X] Do it (#1)"}, {"[X] Revert do it (#2)"}}, {1, 0, 0}},
      {"by title and PR, with a fork's hash",
       {{"T (#1)"}, {"Revert \"T (#1)\"", "This reverts commit 1234567."}},
       {1, 0, 0}},
      {"a namesake with another PR", {{"T (#1)"}, {"Revert \"T (#2)\""}}, {0, 0, 0}},
      {"a namesake with another hash",
       {{"T"}, {"Revert \"T\"", "This reverts commit 1234567."}},
       {0, 0, 0}},
      {"a namesake long after", {{"T"}, {"Revert \"T\"", "", 90}}, {0, 0, 0}},
      {"a reland that cites the original",
       {{"T"}, {"Reland \"T\"", "This reverts commit aaaaaaa."}},
       {0, 0, 0}},
      {"a revert of the revert", {{"T"}, {"Revert \"T\""}, {"Revert \"Revert \"T\"\""}}, {1, 2, 0}},
      {"a reland by the revert's hash",
       {{"T"}, {"Revert aaaaaaa"}, {"Reapply U", "This reverts commit bbbbbbb."}},
       {1, 2, 0}},
      {"a reland by PR", {{"T (#1)"}, {"Revert #1"}, {"Reland #1 (#3)"}}, {1, 2, 0}},
      {"a second take", {{"T (#1)"}, {"Revert #1"}, {"T (take 2) (#3)"}}, {1, 2, 0}},
      {"a third take", {{"T (take 2)"}, {"Revert aaaaaaa"}, {"T (take 3)"}}, {1, 2, 0}},
      {"a reland's revert", {{"Reland \"T\""}, {"Revert \"Reland \"T\"\""}}, {1, 0, 0}},
      {"a reland's revert, by the original's title",
       {{"Reland \"T (#1)\" (#3)"}, {"Revert \"T (#1)\""}},
       {1, 0, 0}},
      {"fixes, then a revert",
       {{"T (#1)"}, {"Fix build after #1"}, {"Fix test after #1"}, {"Revert #1"}},
       {3, 0, 1}},
      {"a partial revert", {{"T (#1)"}, {"Partially revert \"T (#1)\""}}, {0, 0, 1}},
      {"a fix of the revert", {{"T (#1)"}, {"Revert #1 (#2)"}, {"Fix build after #2"}}, {1, 0, 0}},
      {"an issue's number", {{"T (#1)"}, {"U", "Fixes #2"}}, {0, 0, 0}},
  };
  for (const Row &row : rows)
    EXPECT_EQ(fate_of_first(row.messages), row.fate) << row.name;
}

} // namespace
} // namespace culprit
