// segmenter.h - Cuts a log into the output of each test and command.
//
// A log is several programs speaking in turn, each wrapped around the next: a report or Buildbot,
// then a build tool, then lit. Each line goes to the outermost one that claims it. Progress and
// PASS lines, which are most of a log, are recognised by their first bytes and never stored.
#pragma once
#include "parsers/layout/findings.h"
#include "parsers/layout/job_label.h"
#include "parsers/layout/lit_tracker.h"
#include "parsers/layout/report_reader.h"
#include "parsers/layout/worker_header.h"

namespace culprit::parsing {

class Segmenter {
public:
  explicit Segmenter(const ParseOptions &options);

  /// Returns true after a progress or PASS line, as a LineReader::Sink.
  bool read(const RawLine &raw);
  ParsedLog finish();

private:
  /// Whose output is being collected.
  enum class Owner { Nobody, Test, IgnoredTest, Edge };

  /// A line, with the views of it that each layer needs.
  struct Current {
    const RawLine &raw;
    Text body, text;
  };

  bool read_header(Text text);
  bool read_buildbot(const Current &line);
  bool read_annotation(Text text);
  bool read_lit(const Current &line);
  void start_test(const Current &line, const LitLine &lit);
  bool read_build_tool(const Current &line);
  void read_loose(const Current &line);

  void keep_test_output(const Current &line, Clues role);
  void keep(const Current &line, Clues role = 0);
  /// Ends the current output. `context` is what the line that ends it says of loose text.
  void flush(Context context = Context::Unknown);
  void note_routine(const Current &line);
  void fail_step();
  void note_flaky(Text test);

  const ParseOptions &options_;
  JobLabel label_;
  WorkerHeader header_;
  ReportReader report_;
  LitTracker lit_;
  Findings findings_;

  Owner owner_ = Owner::Nobody;
  TestName test_;
  Output output_;
  Output tail_; ///< The last loose text before the step failed.
  bool tail_final_ = false;
  Context preceding_ = Context::Unknown; ///< What the line before the loose text says of it.
  bool explained_ = false;               ///< The text just before the current edge held a failure.
  bool last_command_failed_ = false;
  bool fenced_ = false;      ///< Inside a Markdown code block.
  std::string last_routine_; ///< The last progress or PASS line, if no text has followed it.
  std::int64_t last_routine_number_ = 0;
  bool is_routine_ = false; ///< The current line is one.

  StepState state_;
  ParsedLog log_;
  std::unordered_set<std::string> flaky_;
};

} // namespace culprit::parsing
