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
  using Sink = std::function<void(const RawLine &)>;

  LineReader(const ParseLimits &limits, Sink sink) : limits_(limits), sink_(std::move(sink)) {}

  void feed(Text bytes);
  void finish();

  bool full() const { return bytes_ > limits_.log_bytes; }
  bool truncated() const { return full() || clipped_; }

private:
  void split(Text text);
  Text clip(Text piece);
  void emit(Text piece, bool may_have_controls, bool cut = false);

  ParseLimits limits_;
  Sink sink_;
  TextDecoder decoder_;
  std::string held_, cleaned_;
  std::uint64_t bytes_ = 0;
  std::int64_t number_ = 1;
  bool returned_ = false; ///< A carriage return has already ended text on this line.
  bool clipped_ = false;
};

} // namespace culprit::parsing
