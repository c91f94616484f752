// Inputs of the kinds that the fuzzers found, reduced.
#include "tests/parsers/invariants.h"
#include "tests/parsers/samples.h"

namespace culprit {
namespace {

TEST(FuzzFinds, AShardsNameIsMadeValid) {
  EXPECT_EQ(only_failure(stars + " TEST 'U :: \xFF/0/2' FAILED\nT --gtest_filter=S.c\n").test,
            "U :: \uFFFD/0/2");
}

TEST(FuzzFinds, EvidenceThatThinningCutsAwayStillHasASummary) {
  const std::string log =
      failed_test("      error: no" + replaced(std::string(30, '\n'), "\n", "\nx"));
  EXPECT_EQ(only_failure(log, {.limits = {.output_bytes = 1500}}).summary,
            "a failure of the kind test");
}

} // namespace
} // namespace culprit
