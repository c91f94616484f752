// line_reader.h - Chunks of bytes to lines of text.
//
// A carriage return ends a line too, so each drawing of a progress bar is a line of its own and an
// error printed over one is kept. Terminal escapes and NULs are removed. Most lines need neither,
// and reach the sink without a copy.
#pragma once
#include "parsers/parse_limits.h"
#include "parsers/text/decode.h"
#include "parsers/text/strings.h"

#include <functional>

namespace culprit::parsing {

struct RawLine {
  Text text;
  std::int64_t number = 0; ///< 1-based, counting line feeds.
  bool cut = false;        ///< The log ends inside this line.
};

class LineReader {
public:
  /// Returns true if, of the routine lines that follow, it wants only the last. See routine.h.
  using Sink = std::function<bool(const RawLine &)>;

  LineReader(const ParseLimits &limits, Sink sink) : limits_(limits), sink_(std::move(sink)) {}

  void feed(Text bytes);
  void finish();

  bool full() const { return bytes_ > limits_.log_bytes; }
  bool truncated() const { return full() || clipped_; }

private:
  void split(Text text);
  Text clip(Text piece);
  void skim(Text &text);
  void emit(Text piece, bool cut = false);
  void release_routine();
  void deliver(RawLine line);

  ParseLimits limits_;
  Sink sink_;
  TextDecoder decoder_;
  std::string held_, cleaned_;
  bool skimming_ = false;
  std::string routine_; ///< The last line skimmed, which the sink has yet to see.
  std::int64_t routine_number_ = 0;
  std::uint64_t bytes_ = 0;
  std::int64_t number_ = 1;
  bool returned_ = false; ///< A carriage return has already ended text on this line.
  bool clipped_ = false;
};

} // namespace culprit::parsing
