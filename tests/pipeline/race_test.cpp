// A race shows itself with its report, or only by its exit status.
#include "tests/pipeline/lab.h"

#include <fmt/core.h>

namespace culprit {
namespace {

class Race : public Lab {
protected:
  /// Each letter is one strike in a new test: 's' is silent, and any other names a race.
  void strike(std::string_view strikes) {
    for (const char letter : strikes) {
      SampleTest test = silent_race(fmt::format("t{}.test", pr_));
      if (letter != 's')
        test.output = fmt::format(
            "Exit Code: 66\n\nCommand Output (stderr):\n--\n"
            "WARNING: ThreadSanitizer: data race (pid=7)\n"
            "  Write of size 8 at 0x7b0400000100 by thread T2:\n"
            "    #0 llvm::Pool::{0}Grow() /b/llvm/lib/Support/{0}.cpp:51:3 (clangd+0x1234)\n\n"
            "SUMMARY: ThreadSanitizer: data race /b/llvm/lib/Support/{0}.cpp:51:3 in "
            "llvm::Pool::{0}Grow()\n\n--\n",
            letter);
      const SampleTest passes{test.name};
      for (const SampleTest &result : {passes, test, passes}) {
        land_bystander();
        run_tests("tsan", {result});
      }
    }
  }
};

TEST_F(Race, ASilentExitJoinsTheOneReportedRace) {
  strike("asas");
  EXPECT_EQ(only_incident().verdict.cause, Cause::Flaky);
  EXPECT_EQ(only_incident().findings, 4);
}

TEST_F(Race, AReportJoinsTheSilentExitsBeforeIt) {
  strike("ssa");
  EXPECT_EQ(only_incident().findings, 3);
  strike("as");
  EXPECT_EQ(only_incident().findings, 5);
}

TEST_F(Race, TwoRacesStayApartAndASilentExitJoinsNeither) {
  strike("absab");
  EXPECT_EQ(incidents().size(), 3U);
}

} // namespace
} // namespace culprit
