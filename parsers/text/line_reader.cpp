#include "parsers/text/line_reader.h"

#include "parsers/text/mask.h"
#include "parsers/text/routine.h"

#include <bit>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace culprit::parsing {
namespace {
constexpr char escape = '\x1b';
constexpr Text no_break_space = "\xC2\xA0"; // What a space becomes in HTML mail.
constexpr size_t slice_bytes = 64 << 10;    // Stays in the cache across the passes over it.

bool has_controls(Text text) {
  return text.find(escape) != npos || text.find('\0') != npos || contains(text, no_break_space);
}

/// Calls `visit` on whole lines until it returns false. It may leave the last few unvisited.
template <class Visit> void for_each_line(Text text, Visit visit) {
  const char *start = text.data();
#ifdef __SSE2__
  // One memchr for each line has to wait for the one before; a mask of 64 bytes does not.
  for (; text.size() >= 64; text.remove_prefix(64)) {
    const auto feeds_at = [&](int offset) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(&text[offset]));
      const int mask = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')));
      return static_cast<std::uint64_t>(mask) << offset;
    };
    for (auto feeds = feeds_at(0) | feeds_at(16) | feeds_at(32) | feeds_at(48); feeds;
         feeds &= feeds - 1) {
      const char *end = &text[std::countr_zero(feeds)];
      if (!visit(Text(std::exchange(start, end + 1), end)))
        return;
    }
  }
#else
  for (size_t feed = 0; (feed = text.find('\n', feed)) != npos; ++feed)
    if (!visit(Text(std::exchange(start, text.data() + feed + 1), text.data() + feed)))
      return;
#endif
}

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
  replace_all(out, no_break_space, " ");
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
    emit({}, true);
  release_routine();
}

void LineReader::split(Text text) {
  const bool returns = text.find('\r') != npos;
  while (!text.empty()) {
    if (skimming_ && !returns && !returned_ && held_.empty())
      skim(text);
    const size_t feed = text.find('\n');
    Text piece = text.substr(0, feed);
    for (size_t end = 0; returns && (end = piece.find('\r')) != npos;) {
      if (end > 0 || !held_.empty()) {
        emit(piece.substr(0, end));
        returned_ = true;
      }
      piece.remove_prefix(end + 1);
    }
    if (feed == npos) {
      held_ += clip(piece);
      return;
    }
    if (!returned_ || !piece.empty() || !held_.empty())
      emit(piece);
    returned_ = false;
    ++number_;
    text.remove_prefix(feed + 1);
  }
}

/// Does what emit() would for each leading routine line, but copies only the last.
void LineReader::skim(Text &text) {
  Text last;
  std::int64_t count = 0;
  for_each_line(text, [&](Text line) {
    if (line.size() > limits_.line_bytes || !is_routine(line))
      return false;
    last = line;
    ++count;
    return true;
  });
  if (count == 0)
    return;
  text.remove_prefix(last.data() + last.size() + 1 - text.data());
  number_ += count;
  routine_ = last;
  routine_number_ = number_ - 1;
}

Text LineReader::clip(Text piece) {
  const size_t room = limits_.line_bytes - held_.size();
  clipped_ |= piece.size() > room;
  return piece.substr(0, room);
}

void LineReader::emit(Text piece, bool cut) {
  piece = clip(piece);
  if (!held_.empty())
    piece = held_ += piece;
  if (skimming_ && is_routine(piece)) {
    routine_ = piece;
    routine_number_ = number_;
  } else {
    release_routine();
    deliver({piece, number_, cut});
  }
  held_.clear();
}

void LineReader::release_routine() {
  if (!routine_.empty())
    deliver({routine_, routine_number_});
  routine_.clear();
}

void LineReader::deliver(RawLine line) {
  if (has_controls(line.text)) {
    remove_controls(line.text, cleaned_);
    line.text = cleaned_;
  }
  skimming_ = sink_(line);
}

} // namespace culprit::parsing
