#include "parsers/layout/findings.h"

#include "parsers/readers/infra.h"
#include "parsers/signature.h"

#include <utility>

namespace culprit::parsing {
namespace {
constexpr size_t held_back = 200;

/// Only a lit test prints these.
constexpr Clues test_clues =
    clue::CheckError | clue::CheckNote | clue::Marker | clue::NoCheck | clue::Verify;

/// The reading of a test's output that has lost its first lines, if that is what `output` is.
std::optional<Failure> read_test_remains(const Output &output, const std::vector<Line> &lines,
                                         const ParseOptions &options) {
  const bool has_status = find_text(lines, clue::Status, {"error: command failed with exit"});
  if (!has_status && !(output.clues() & (test_clues | clue::RunLine)))
    return std::nullopt;
  Failure failure = read_test({}, lines, options);
  if (failure.kind == FailureKind::Test && !has_status && failure.cause.empty())
    return std::nullopt;
  return failure;
}
} // namespace

void Findings::add(std::vector<Failure> failures) {
  for (Failure &failure : failures)
    list_.add_other(std::move(failure));
}

void Findings::add(BuildReading reading) {
  if (!reading.secondary)
    add(std::move(reading.failures));
  else if (secondary_.empty() ||
           secondary_.front().target.empty()) // The first target is innermost.
    secondary_ = std::move(reading.failures);
}

void Findings::add_test(const TestName &name, const Output &output) {
  std::vector<Line> lines = output.lines();
  if (std::vector<Failure> cases = read_shard_cases(name, lines, options_); !cases.empty())
    return list_.add_shard(valid_name(name.test), std::move(cases));
  const bool has_output =
      std::ranges::count_if(lines, [](const Line &line) { return !line.text.empty(); }) > 1;
  list_.add_test(read_test(name, std::move(lines), options_), has_output || name.test.empty());
}

void Findings::add_listed(const TestName &name, const Line &line) {
  list_.add_listed(read_test(name, {line}, options_));
}

void Findings::add_edge(const Output &output, bool explained) {
  BuildReading reading = read_edge(output.lines(), options_);
  const bool silent =
      reading.failures.front().cause.empty() && reading.failures.front().kind != FailureKind::Crash;
  reading.secondary |= silent && explained;
  // A command that has the terminal, as lit does, prints its reason above "FAILED:".
  if (silent && explained && !secondary_.empty() && secondary_.front().target.empty() &&
      !secondary_.front().cause.empty()) {
    secondary_.front().target = std::move(reading.failures.front().target);
    secondary_.front().command = std::move(reading.failures.front().command);
    return sign(secondary_.front());
  }
  add(std::move(reading));
}

bool Findings::add_loose(const Output &output, Context context) {
  const Clues clues = output.clues() & ~(clue::Echo | clue::Command | clue::Located);
  if (!(clues & ~clue::Warning) && options_.rules.empty() && (!clues || !warnings_.empty()))
    return false;
  const std::vector<Line> lines = output.lines();
  BuildReading reading;
  if (auto failure = read_test_remains(output, lines, options_))
    reading.failures = {std::move(*failure)};
  else
    reading = read_loose(lines, options_);
  if (reading.failures.empty()) {
    if (warnings_.empty())
      warnings_ = read_warnings(lines);
    return false;
  }

  const Failure &first = reading.failures.front();
  reading.secondary |= first.cause == "verifier"; // The error itself may follow in another paste.
  // CMake and make say themselves that they failed.
  if (!first.target.empty())
    add(std::exchange(under_make_, {}));
  else if (first.kind != FailureKind::Configure && hold_back(reading, context))
    return false;
  add(std::move(reading));
  return true;
}

bool Findings::hold_back(BuildReading &reading, Context context) {
  if (context == Context::UnderMake && !reading.secondary && under_make_.size() < held_back) {
    std::ranges::move(reading.failures, std::back_inserter(under_make_));
    return true;
  }
  if (context != Context::Succeeded && context != Context::Between)
    return false;
  doubtful_ = std::move(reading.failures);
  doubtful_between_ = context == Context::Between;
  return true;
}

void Findings::add_worker_fault(const Output &output) {
  const std::vector<Line> lines = output.lines();
  Failure failure = read_worker_fault(lines, &lines.back());
  sign(failure);
  list_.add_other(std::move(failure));
}

void Findings::end_command(std::int64_t exit_code) {
  list_.end_command(exit_code);
  exit_code_ = exit_code;
}

void Findings::forget_passing_faults() {
  under_make_.clear();
  doubtful_.clear();
  std::erase_if(secondary_, [](const Failure &failure) { return failure.target.empty(); });
}

std::vector<Failure> Findings::take(const StepState &state, Lines tail) {
  // Only a paste can have lost the "FAILED:" line that would have marked such text.
  if (doubtful_between_ && (options_.step_failed || exit_code_))
    doubtful_.clear();
  if (exit_code_ == 0 && state.completed && !state.failed) {
    // A script may try a build, let it fail and start afresh. lit's verdicts stand regardless.
    std::vector<Failure> failures = list_.take();
    std::erase_if(failures, [](const Failure &failure) {
      return failure.test.empty() && failure.exit_code == 0 && failure.kind != FailureKind::Infra;
    });
    return failures;
  }
  if (list_.empty() && (state.failed || !state.completed))
    add(std::move(under_make_));
  if (list_.empty()) {
    if (!secondary_.empty() && (state.failed || !state.completed || !secondary_[0].target.empty()))
      add(std::move(secondary_));
    else if (!doubtful_.empty() && (state.failed || !state.completed))
      add(std::move(doubtful_));
    else if (auto bare = state.has_commands || state.failed ? std::nullopt : read_bare_error(tail))
      list_.add_other(std::move(*bare));
    else if (!warnings_.empty() && !state.has_commands)
      add(std::move(warnings_));
    else if (state.failed)
      list_.add_other(read_unexplained_step(state.step, tail));
  }
  if (exit_code_ && exit_code_ != 0)
    list_.end_command(*exit_code_);
  return list_.take();
}

} // namespace culprit::parsing
