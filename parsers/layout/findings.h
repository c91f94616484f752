// findings.h - Decides which of the things that a log shows are its failures.
//
// A failed test or build edge is certain. Other text is weighed by what surrounds it: an error
// between two of Ninja's progress lines came from a command that succeeded, and "FAILED: check-all"
// only repeats lit. Such readings are held in reserve, for a log that shows nothing better.
#pragma once
#include "parsers/layout/failure_list.h"
#include "parsers/readers/build_output.h"
#include "parsers/readers/test_output.h"
#include "parsers/readers/unexplained.h"

namespace culprit::parsing {

/// What the text around some loose output says of the command that printed it.
enum class Context {
  Unknown,
  Succeeded,
  Between,   ///< It succeeded, and the build or test run went on.
  UnderMake, ///< Unknown until make says that something failed, which with -j comes later.
  Failed,
};

/// What the log as a whole says of its step.
struct StepState {
  bool failed = false;       ///< It says so, or the caller does.
  bool completed = false;    ///< Its last build, test run or command ran to the end.
  bool has_commands = false; ///< It is a run's log, rather than a few pasted lines.
  FailedStep step;
};

class Findings {
public:
  explicit Findings(const ParseOptions &options) : options_(options), list_(options.limits) {}

  bool wants_output(Text test) const { return list_.wants_output(test); }

  void add_test(const TestName &name, const Output &output);
  void add_listed(const TestName &name, const Line &line);
  /// `explained` says that a failure was read just before, which a silent edge would repeat.
  void add_edge(const Output &output, bool explained);
  /// Returns whether the output held a failure.
  bool add_loose(const Output &output, Context context);
  /// The last line of `output` is Buildbot's word of the fault.
  void add_worker_fault(const Output &output);
  void end_command(std::int64_t exit_code);
  /// A section ended without failing, so it got over whatever it printed.
  void forget_passing_faults();

  /// `tail` is the last text before the step failed.
  std::vector<Failure> take(const StepState &state, Lines tail);
  bool truncated() const { return list_.truncated(); }

private:
  void add(std::vector<Failure> failures);
  void add(BuildReading reading);
  /// Takes the reading into a reserve if its context casts doubt on it.
  bool hold_back(BuildReading &reading, Context context);

  const ParseOptions &options_;
  FailureList list_;
  /// The reserves, best first. Each holds one reading.
  std::vector<Failure> secondary_, doubtful_, warnings_;
  std::vector<Failure> under_make_;
  bool doubtful_between_ = false;
  std::optional<std::int64_t> exit_code_;
};

} // namespace culprit::parsing
