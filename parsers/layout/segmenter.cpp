#include "parsers/layout/segmenter.h"

#include "parsers/layout/build_lines.h"
#include "parsers/readers/infra.h"
#include "parsers/text/margin.h"
#include "parsers/text/python_bytes.h"

#include <utility>

namespace culprit::parsing {
namespace {
constexpr size_t sections_kept = 1000;
constexpr size_t remainder_lines = 60;
} // namespace

Segmenter::Segmenter(const ParseOptions &options)
    : options_(options), findings_(options), output_(options.limits.output_bytes),
      tail_(options.limits.output_bytes), state_{.failed = options.step_failed} {}

bool Segmenter::read(const RawLine &raw) {
  const Text unquoted = strip_margin(raw.text);
  if ((owner_ == Owner::Nobody || owner_ == Owner::IgnoredTest) && !lit_.in_output())
    label_.learn(unquoted);
  const Text body = label_.strip(unquoted);
  const Current line{raw, body, trim(body)};
  if (!read_header(line.text) && !read_buildbot(line) && !read_lit(line) && !read_build_tool(line))
    read_loose(line);
  return std::exchange(is_routine_, false) && output_.empty();
}

bool Segmenter::read_header(Text text) {
  if (lit_.in_output() && lit_.in_run())
    return false;
  const WorkerHeader::Part part = header_.read(text);
  if (part == WorkerHeader::Part::AfterCommand && owner_ == Owner::Nobody)
    output_.drop_last();
  if (part == WorkerHeader::Part::End && owner_ == Owner::Nobody)
    output_.clear();
  return part != WorkerHeader::Part::None;
}

bool Segmenter::read_buildbot(const Current &line) {
  Text text = line.text;
  if (consume(text, "@@@"))
    return read_annotation(text);
  if (text.starts_with("```") && (fenced_ || !lit_.in_run())) {
    // A fence that opens a block comes between a test's name and its output.
    if (std::exchange(fenced_, !fenced_) || lit_.in_output() || owner_ != Owner::Test) {
      flush();
      lit_.interrupt();
    }
    return true;
  }
  if (consume(text, "program finished with exit code ")) {
    const auto code = leading_number<std::int64_t>(text);
    flush(code == 0 ? Context::Succeeded : Context::Failed);
    if (code)
      findings_.end_command(*code);
    last_command_failed_ = code != 0; // A checkout step tries commands that may fail.
    state_.completed = state_.has_commands = true;
  } else if (const auto step = parse_step_line(text)) {
    flush();
    report_.note_step(*step);
    state_.failed = true;
    if (state_.step.line.empty())
      state_.step = {valid_name(*step), std::string(line.raw.text), line.raw.number};
  } else if (is_worker_fault(text)) {
    const std::string before_fault = last_routine_;
    flush();
    output_.add({before_fault, last_routine_number_}, before_fault, clue::Echo);
    output_.add(line.raw, line.body);
    findings_.add_worker_fault(output_);
    output_.clear();
  } else {
    return false;
  }
  lit_.interrupt();
  return true;
}

bool Segmenter::read_annotation(Text text) {
  const bool failed = starts_with_any(text, {"STEP_FAILURE", "STEP_EXCEPTION"});
  if (failed) {
    flush(Context::Failed);
    fail_step();
  } else if (consume(text, "BUILD_STEP")) {
    flush();
    const std::string name =
        valid_name(trim(before(text.substr(text.starts_with('@') ? 1 : 0), "@@@")));
    if (log_.sections.size() < sections_kept)
      log_.sections.push_back(name);
    else
      log_.truncated = true;
    if (!tail_final_ && state_.step.line.empty()) {
      state_.step = {name};
      findings_.forget_passing_faults();
    }
  } else {
    return starts_with_any(text, {"STEP_", "HALT_ON_FAILURE"});
  }
  lit_.interrupt();
  return true;
}

bool Segmenter::read_lit(const Current &line) {
  const LitLine lit = lit_.read(line.text, line.raw.cut);
  switch (lit.role) {
  case LitRole::Outside:
    return false;
  case LitRole::Output:
  case LitRole::Nested:
    if (owner_ == Owner::Test)
      keep_test_output(line, lit.role == LitRole::Nested ? clue::Echo : Clues());
    return true;
  case LitRole::Start:
    start_test(line, lit);
    break;
  case LitRole::Listed:
    if (lit.status.outcome == Outcome::Failed)
      findings_.add_listed({std::string(lit.test), std::string(lit.status.word)},
                           {line.raw.text, line.body, line.text, line.raw.number});
    break;
  case LitRole::Frame:
  case LitRole::Summary:
    if (line.text.starts_with('*') && (owner_ == Owner::Edge || (preceding_ == Context::UnderMake &&
                                                                 (output_.clues() & clue::Crash))))
      return false; // Clang frames its crash notes with the same stars.
    flush();
    preceding_ = lit_.in_run() ? Context::Succeeded : Context::Unknown;
    state_.completed = lit.role == LitRole::Summary || (state_.completed && !lit_.in_run());
    break;
  }
  if (lit.status.outcome == Outcome::PassedOnRetry)
    note_flaky(lit.test);
  if (!line.text.starts_with('*')) {
    state_.has_commands = true;
    if (!tail_final_)
      state_.step.activity = FailureKind::Test;
  }
  return true;
}

void Segmenter::start_test(const Current &line, const LitLine &lit) {
  flush(Context::Between);
  if (lit.status.outcome != Outcome::Failed) {
    owner_ = Owner::IgnoredTest;
    preceding_ = Context::Succeeded;
    note_routine(line);
  } else if (findings_.wants_output(lit.test)) {
    owner_ = Owner::Test;
    test_ = {std::string(lit.test), std::string(lit.status.word)};
    keep(line, line.text.starts_with("Exit Code") ? Clues() : clue::Command);
  } else {
    owner_ = Owner::IgnoredTest;
  }
}

bool Segmenter::read_build_tool(const Current &line) {
  if (const auto progress = parse_progress(line.text)) {
    flush(progress->ninja ? Context::Between : Context::UnderMake);
    preceding_ = progress->ninja ? Context::Succeeded : Context::UnderMake;
    state_.completed = progress->last;
    state_.has_commands = true;
    if (!tail_final_)
      state_.step.activity = FailureKind::Compile;
    note_routine(line);
    // Parallel commands can write into the middle of a progress line. Every message has a colon,
    // which progress seldom has.
    if (progress->rest.find(':') == npos)
      return true;
    const size_t failed = progress->rest.find("FAILED: ");
    const size_t start = progress->rest.data() - line.body.data() + (failed == npos ? 0 : failed);
    const Current rest{line.raw, line.body.substr(start), trim(line.body.substr(start))};
    if (failed != npos)
      return read_build_tool(rest);
    if (contains_any(rest.text, {"error", "Error", "ssertion"}))
      keep(rest,
           parse_diagnostic(rest.text) || !contains(rest.text, " -") ? Clues() : clue::Command);
    return true;
  }
  if (parse_failed_edge(line.text)) {
    flush(Context::Failed);
    owner_ = Owner::Edge;
    keep(line, clue::Command);
    return true;
  }
  if (!starts_with_any(line.text, {"ninja: build stopped", "ninja: subcommand failed",
                                   "samu: subcommand failed"}))
    return false;
  flush(Context::Failed);
  last_command_failed_ = true;
  if (!tail_final_ && tail_.empty())
    tail_.add(line.raw, line.body);
  state_.step.activity = state_.step.activity.value_or(FailureKind::Compile);
  return true;
}

void Segmenter::read_loose(const Current &line) {
  if (owner_ == Owner::IgnoredTest)
    owner_ = Owner::Nobody;
  if (owner_ == Owner::Edge)
    return keep(line);
  if (std::string test = report_.premerge_test(line.text); !test.empty()) {
    flush();
    owner_ = Owner::Test;
    test_ = {std::move(test)};
    lit_.expect_output();
    return keep(line, clue::Command);
  }
  if (report_.read(line.text) || is_assignment(line.text) || (line.text.empty() && output_.empty()))
    return;
  if (lit_.started_runs() == 0 && is_bare_test_name(line.text)) {
    flush();
    const bool whole = !line.raw.cut || has_test_extension(line.text);
    return findings_.add_listed({std::string(whole ? line.text : Text()), "FAIL"},
                                {line.raw.text, line.body, line.text, line.raw.number});
  }
  if (!tail_final_ && starts_with_any(line.text, {"llvm-lit: ", "lit.py: "}))
    state_.step.activity = FailureKind::Test;
  keep(line);
}

void Segmenter::keep_test_output(const Current &line, Clues role) {
  const std::vector<std::string> escaped = python_bytes_lines(line.text);
  if (escaped.empty())
    keep(line, role);
  for (const std::string &text : escaped)
    keep({{text, line.raw.number}, text, trim(text)}, role);
}

void Segmenter::keep(const Current &line, Clues role) {
  if (output_.full() && owner_ == Owner::Nobody) {
    const Context preceding = preceding_;
    flush();
    preceding_ = preceding;
  } else if (output_.full()) {
    // Thinning knows the built-in evidence, but not what an operator's rule would match.
    log_.truncated |= !output_.thin() || !options_.rules.empty();
  }
  output_.add(line.raw, line.body, role);
}

void Segmenter::flush(Context context) {
  const Owner owner = std::exchange(owner_, Owner::Nobody);
  const Context preceding = std::exchange(preceding_, Context::Unknown);
  const bool explained = std::exchange(explained_, false);
  if (output_.empty())
    return;
  if (owner == Owner::Test) {
    findings_.add_test(test_, output_);
  } else if (owner == Owner::Edge) {
    findings_.add_edge(output_, explained);
  } else {
    if (context == Context::Unknown ||
        (context == Context::Between && preceding != Context::Succeeded))
      context = preceding;
    explained_ = findings_.add_loose(output_, context);
    if (!tail_final_) {
      std::swap(output_, tail_);
      last_routine_.clear();
    }
  }
  output_.clear();
}

void Segmenter::note_routine(const Current &line) {
  is_routine_ = true;
  if (tail_final_)
    return;
  last_routine_ = line.raw.text;
  last_routine_number_ = line.raw.number;
}

/// Later sections of an annotated step only clean up, so what is known now is kept.
void Segmenter::fail_step() {
  if (!tail_final_ && !last_routine_.empty()) {
    tail_.clear(); // The work went on past that text.
    tail_.add({last_routine_, last_routine_number_}, last_routine_, clue::Echo);
  }
  state_.failed = tail_final_ = true;
}

void Segmenter::note_flaky(Text test) {
  if (flaky_.size() >= options_.limits.failures)
    log_.truncated = true;
  else if (const auto [name, added] = flaky_.insert(valid_name(test)); added && !test.empty())
    log_.flaky_passes.push_back(*name);
}

ParsedLog Segmenter::finish() {
  flush();
  if (state_.failed || last_command_failed_)
    fail_step();
  log_.failures = findings_.take(state_, tail_.lines());
  if (log_.failures.empty()) {
    const std::vector<Line> lines = tail_.lines();
    append_excerpt(log_.remainder, Lines(lines).last(std::min(lines.size(), remainder_lines)));
  }
  log_.truncated |= findings_.truncated();
  log_.report = report_.report();
  log_.finished_lit_runs = lit_.finished_runs();
  return std::move(log_);
}

} // namespace culprit::parsing
