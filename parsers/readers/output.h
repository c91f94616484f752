// output.h - The lines that one test or one command printed.
//
// What a line means depends on its neighbours: under a FileCheck note comes a line of the input,
// and under a compiler's error a line of source, and either may look like a failure. Output settles
// that as the lines arrive, so that readers are pure functions of a list of labelled lines.
#pragma once
#include "parsers/readers/clues.h"
#include "parsers/text/line_reader.h"

#include <span>
#include <vector>

namespace culprit::parsing {

struct Line {
  Text raw;  ///< As in the log.
  Text body; ///< Without the margin and lit's "# | ".
  Text text; ///< The body without surrounding blanks, or the number of a line in FileCheck's dump.
  std::int64_t number = 0;
  Clues clues = 0;
  bool cut = false;

  bool has(Clues wanted) const { return (clues & wanted) != 0; }
};

using Lines = std::span<const Line>;

class Output {
public:
  explicit Output(size_t byte_limit) : byte_limit_(byte_limit) {}

  /// `body` is a suffix of the line's text. A `role`, Echo or Command, stops it being evidence.
  void add(const RawLine &line, Text body, Clues role = 0);
  void drop_last();
  void clear();

  bool empty() const { return stored_.empty(); }
  bool full() const { return text_.size() + stored_.size() * sizeof(Line) > byte_limit_; }
  /// Makes room by dropping lines far from any evidence. Returns false if evidence went too.
  bool thin();

  Clues clues() const { return clues_; }
  /// Valid until the output changes.
  std::vector<Line> lines() const;

private:
  struct Stored {
    std::uint32_t start, size, body; ///< In `text_`; `body` counts from `start`.
    Clues clues;
    std::int64_t number;
    bool cut;
  };

  Clues label(Text text, bool guttered);

  size_t byte_limit_;
  std::string text_;
  std::vector<Stored> stored_;
  Clues clues_ = 0;
  bool in_nested_run_ = false;
};

} // namespace culprit::parsing
