// test_roster.h - Did this test really run?
//
// A step can be green because a test was removed or marked unsupported. With -v, lit prints one
// result line per test, which tells the two apart; with -s it prints none, and cannot.
#pragma once
#include <memory>
#include <string>
#include <string_view>

namespace culprit {

enum class TestStanding {
  Passed,  ///< Has a PASS or FLAKYPASS line.
  NotRun,  ///< Is unsupported, skipped or expected to fail, or is missing from a verbose run.
  Unknown, ///< The log does not list passing tests, or the test failed.
};

/// The result lines of one log.
class TestRoster {
public:
  TestRoster();
  ~TestRoster();

  void feed(std::string_view bytes);
  /// `test` is a name from Failure::test. Call after the whole log has been fed.
  TestStanding standing(const std::string &test);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace culprit
