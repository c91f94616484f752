// report_reader.h - The text around a pasted log: a bot's comment, a mail or a pre-merge report.
#pragma once
#include "parsers/failure.h"
#include "parsers/text/strings.h"

namespace culprit::parsing {

/// "Step 6 (name) failure: ...", with which a report starts each piece of log. Returns the name.
std::optional<Text> parse_step_line(Text text);

class ReportReader {
public:
  /// Takes a line that is outside any command's output, and says whether it was the report's.
  bool read(Text text);
  void note_step(Text name);

  /// In a pre-merge report, the name of the test that `text` introduces, else empty.
  std::string premerge_test(Text text) const;

  std::optional<Report> report() const;

private:
  bool read_announcement(Text text);
  bool read_subject(Text text);

  Report report_;
  std::string first_step_, suite_;
  bool url_follows_ = false;
  std::int64_t lines_ = 0;
};

} // namespace culprit::parsing
