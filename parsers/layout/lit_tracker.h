// lit_tracker.h - Which lines are lit speaking, and which are a test's output?
//
// A test may print anything: lit's own tests run lit, and under the external shell nothing marks
// the inner run's "FAIL:" lines and summary. The tracker follows the outer run's structure and
// counters to tell them apart. In a pasted fragment, which has no header and may have lost its
// closing lines, it is quicker to believe that a test's output has ended.
#pragma once
#include "parsers/layout/lit_lines.h"

namespace culprit::parsing {

enum class LitRole {
  Outside, ///< Not lit's.
  Frame,   ///< A header, separator, progress bar or total. Ends the current test.
  Summary, ///< The first line of a run's totals.
  Start,   ///< A test's first line: its result, or failing that its banner or exit code.
  Output,  ///< Of the current test.
  Nested,  ///< Of a lit run inside the current test.
  Listed,  ///< An entry in one of the summary's lists.
};

struct LitLine {
  LitRole role = LitRole::Outside;
  Text test;        ///< For Start and Listed, where the line shows it whole.
  LitStatus status; ///< Its word is empty if the line does not give one.
};

class LitTracker {
public:
  /// `text` has no margin and no surrounding blanks.
  LitLine read(Text text, bool cut);

  /// Something above lit has spoken, so the current test and its run are over.
  void interrupt() {
    place_ = Place::Outside;
    in_run_ = false;
  }
  /// Something above lit has named a test whose output follows.
  void expect_output() {
    place_ = Place::AfterResult;
    failed_ = true;
  }

  bool in_output() const { return place_ == Place::InOutput; }
  bool in_run() const { return in_run_; }
  int started_runs() const { return started_; }
  int finished_runs() const { return finished_; }

private:
  enum class Place { Outside, AfterResult, InOutput, InList };

  /// What is known of the test whose output is being read.
  struct Output {
    bool in_section = false;    ///< Past "Command Output", so "--" comes before the real end.
    bool after_heading = false; ///< The "--" that comes next opens a section.
    bool after_dashes = false;
    bool may_have_ended = false; ///< Has shown a row of stars that could be its own.
    bool echo_next = false;      ///< FileCheck is about to echo a line of its input.
    bool has_exit_code = false;
    std::optional<int> nested_total; ///< Set inside a nested run.
  };

  std::optional<LitRole> read_output(Text text, bool cut);
  std::optional<LitRole> read_inner_structure(Text text, bool cut, bool certain);
  LitLine read_outside(Text text, bool cut);
  std::optional<LitRole> read_run_line(Text text);
  void open_output(Text first);

  Place place_ = Place::Outside;
  Output output_;
  LitStatus list_status_;
  int index_ = 0, total_ = 0;
  bool failed_ = false; ///< The last result was a failure.
  bool in_run_ = false, summarised_ = false, stopped_early_ = false;
  int started_ = 0, finished_ = 0;
};

} // namespace culprit::parsing
