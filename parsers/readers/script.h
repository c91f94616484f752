// script.h - What lit says about the commands of a test, in all its versions and both its shells.
//
// A test stops at its first failing RUN line, so that is the last one shown. Earlier ones passed,
// and whatever they printed, an expected crash included, is no evidence.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

struct ExitStatus {
  std::int64_t value = 0;
  const Line *line = nullptr;
};

/// Removes the output of the RUN lines that passed.
void drop_passed_commands(std::vector<Line> &lines);

struct Script {
  std::string command; ///< The RUN line that failed.
  std::optional<int> run_line;
  std::optional<std::int64_t> exit_code;
  std::vector<ExitStatus> statuses; ///< Of each failed command that is shown, then of the test.
  const Line *timeout = nullptr;
};

/// `lines` have been through drop_passed_commands().
Script read_script(Lines lines);

} // namespace culprit::parsing
