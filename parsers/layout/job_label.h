// job_label.h - The name that a tool which runs several builds puts before each one's lines.
#pragma once
#include "parsers/text/strings.h"

#include <string>

namespace culprit::parsing {

/// "[llvm] " and "llvm> " are also ordinary text, so one counts as a label only once it has been
/// seen in front of a progress line or a lit result.
class JobLabel {
public:
  /// Takes the label, if any, of a line outside a test's or a failed command's output.
  void learn(Text line);
  Text strip(Text line) const;

private:
  std::string label_; ///< Without the space after it, which an empty line lacks.
};

} // namespace culprit::parsing
