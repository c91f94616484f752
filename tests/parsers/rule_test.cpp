#include "tests/parsers/samples.h"

namespace culprit {
namespace {

const ParseOptions options{
    .rules = {Rule("board", R"(board \d+ (?P<cause>is down|is hot))", "infra", "a board failed",
                   "Reset it."),
              Rule("lint", R"(^lint (?P<file>\S+)@(?P<line>\d+))", "compile")}};

TEST(Rule, ExplainsLooseTextTestsAndEdges) {
  const Failure loose = only_failure("board 7 is down\n", options);
  EXPECT_EQ(loose.kind, FailureKind::Infra);
  EXPECT_EQ(loose.summary, "a board failed");
  EXPECT_EQ(loose.advice, "Reset it.");
  EXPECT_EQ(only_failure(failed_test("Stack dump:\nboard 9 is down"), options).signature,
            loose.signature);
  EXPECT_NE(only_failure(failed_edge("a.o", "board 7 is hot"), options).signature, loose.signature);

  const Failure located = only_failure("lint a.cpp@12\n", options);
  EXPECT_EQ(located.file, "a.cpp");
  EXPECT_EQ(located.line, 12);
  EXPECT_EQ(located.summary, "lint a.cpp@12");
}

TEST(Rule, IgnoresCommandsAndCommandsThatSucceeded) {
  EXPECT_EQ(only_failure(failed_test("+ echo board 7 is down"), options).kind, FailureKind::Test);
  EXPECT_TRUE(
      parse_log("board 7 is down\nprogram finished with exit code 0\n", options).failures.empty());
}

TEST(Rule, ABadOneSaysWhy) {
  const struct {
    const char *name, *pattern, *kind, *message;
  } cases[] = {
      {"r", "a(", "infra", "rule 'r': the pattern is not valid RE2: missing )"},
      {"r", "a*", "infra", "rule 'r': the pattern matches an empty line"},
      {"r", "(?P<fiel>a)", "infra", "rule 'r': unknown group 'fiel'"},
      {"r", "a", "flake", "rule 'r': unknown kind 'flake'; the kinds are filecheck, verify,"},
      {"", "a", "infra", "the rule with pattern 'a' needs a name"},
  };
  for (const auto &c : cases)
    EXPECT_THAT([&] { return Rule(c.name, c.pattern, c.kind); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(c.message)));
}

} // namespace
} // namespace culprit
