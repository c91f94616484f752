#include "parsers/test_roster.h"
#include "tests/parsers/samples.h"

namespace culprit {
namespace {
using enum TestStanding;

TEST(TestRoster, Standing) {
  const std::string verbose =
      lit_run(6, "PASS: A :: pass.ll (1 of 6)\nFLAKYPASS: A :: flaky.ll (2 of 6)\nUNSUPPORTED: A "
                 ":: off.ll (3 of 6)\n"
                 "XFAIL: A :: xfail.ll (4 of 6)\nPASS: U :: Release/T/0/2 (5 of 6)\n" +
                     failed_test(lit_run(1, "PASS: A :: inner.ll (1 of 1)\n"), 1, "A :: fail.ll",
                                 "6 of 6"));
  const struct {
    const char *name;
    std::string log, test;
    TestStanding want;
  } cases[] = {
      {"passed", verbose, "A :: pass.ll", Passed},
      {"passed on a retry", verbose, "A :: flaky.ll", Passed},
      {"unsupported", verbose, "A :: off.ll", NotRun},
      {"expected to fail", verbose, "A :: xfail.ll", NotRun},
      {"removed", verbose, "A :: gone.ll", NotRun},
      {"passed only in a nested run", verbose, "A :: inner.ll", NotRun},
      {"failed", verbose, "A :: fail.ll", Unknown},
      {"a case of a listed shard", verbose, "U :: Release/T/Suite/Case", Unknown},
      {"a case of an unlisted program", verbose, "U :: IR/./T/Suite/Case", Unknown},
      {"a shard that was renumbered", verbose, "U :: Release/T/7/9", Unknown},
      {"a quiet run", lit_run(6, ""), "A :: gone.ll", Unknown},
      {"a quiet run beside a verbose one", verbose + lit_run(6, ""), "B :: b.ll", Unknown},
      {"a quiet run's list", lit_run(6, "Unsupported Tests (1):\n  A :: off.ll\n"), "A :: off.ll",
       NotRun},
      {"a run that was cut", verbose.substr(0, 80), "A :: gone.ll", Unknown},
      {"a run that stopped early",
       lit_run(6, "PASS: A :: a.ll (1 of 6)\nwarning: reached timeout, skipping remaining tests\n"),
       "A :: gone.ll", Unknown},
      {"passed in one stage, failed in the next", verbose + "FAIL: A :: pass.ll (1 of 1)\n",
       "A :: pass.ll", Unknown},
      {"skipped in one stage, passed in the next", verbose + "PASS: A :: off.ll (1 of 1)",
       "A :: off.ll", Passed},
      {"no run at all", "", "A :: gone.ll", Unknown},
  };
  for (const auto &c : cases) {
    TestRoster roster;
    roster.feed(c.log);
    EXPECT_EQ(roster.standing(c.test), c.want) << c.name;
  }
}

} // namespace
} // namespace culprit
