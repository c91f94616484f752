#include "parsers/text/line_reader.h"

namespace culprit::parsing {
namespace {
constexpr char escape = '\x1b';
constexpr size_t slice_bytes = 64 << 10; // Stays in the cache across the passes over it.

bool has_controls(Text text) { return text.find(escape) != npos || text.find('\0') != npos; }

/// Removes what follows an ESC, by the grammar of ECMA-48.
void skip_escape(Text &text) {
  if (consume(text, "[")) {
    consume_while(text, [](char c) { return c >= ' ' && c <= '?'; });
  } else if (consume(text, "]") || consume(text, "_")) { // Hyperlinks; Buildkite's timestamps.
    consume_while(text, [](char c) { return c != '\a' && c != escape; });
    if (text.starts_with(escape))
      return;
  } else {
    consume_while(text, [](char c) { return c >= ' ' && c <= '/'; });
  }
  text.remove_prefix(text.empty() ? 0 : 1);
}

void remove_controls(Text text, std::string &out) {
  out.clear();
  while (!text.empty()) {
    out += consume_while(text, [](char c) { return c != escape && c != '\0'; });
    if (consume(text, {&escape, 1}))
      skip_escape(text);
    consume_while(text, [](char c) { return c == '\0'; });
  }
}
} // namespace

void LineReader::feed(Text bytes) {
  if (full())
    return;
  const std::uint64_t room = limits_.log_bytes - bytes_;
  bytes_ += bytes.size();
  bytes = bytes.substr(0, room);
  for (size_t at = 0; at < bytes.size(); at += slice_bytes)
    split(decoder_.decode(bytes.substr(at, slice_bytes), false));
}

void LineReader::finish() {
  split(decoder_.decode({}, true));
  if (!held_.empty())
    emit({}, true, true);
}

void LineReader::split(Text text) {
  const bool controls = has_controls(text);
  const bool returns = text.find('\r') != npos;
  while (!text.empty()) {
    const size_t feed = text.find('\n');
    Text piece = text.substr(0, feed);
    for (size_t end = 0; returns && (end = piece.find('\r')) != npos;) {
      if (end > 0 || !held_.empty()) {
        emit(piece.substr(0, end), controls);
        returned_ = true;
      }
      piece.remove_prefix(end + 1);
    }
    if (feed == npos) {
      held_ += clip(piece);
      return;
    }
    if (!returned_ || !piece.empty() || !held_.empty())
      emit(piece, controls);
    returned_ = false;
    ++number_;
    text.remove_prefix(feed + 1);
  }
}

Text LineReader::clip(Text piece) {
  const size_t room = limits_.line_bytes - held_.size();
  clipped_ |= piece.size() > room;
  return piece.substr(0, room);
}

void LineReader::emit(Text piece, bool may_have_controls, bool cut) {
  piece = clip(piece);
  if (!held_.empty()) {
    piece = held_ += piece;
    may_have_controls = true;
  }
  if (may_have_controls && has_controls(piece)) {
    remove_controls(piece, cleaned_);
    piece = cleaned_;
  }
  sink_({piece, number_, cut});
  held_.clear();
}

} // namespace culprit::parsing
