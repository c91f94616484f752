#include "server/pipeline/log_lines.h"

#include "storage/logs.h"

#include <cstring>
#include <span>

namespace culprit {
namespace {

constexpr size_t npos = std::string_view::npos;

std::int64_t count_feeds(std::string_view text) {
  std::int64_t feeds = 0;
  for (size_t at = text.find('\n'); at != npos; at = text.find('\n', at + 1))
    ++feeds;
  return feeds;
}

LineIndex index_lines(Db &db, const Step &step) {
  LineIndex index{step.id};
  bool ends_in_line = false;
  read_log(db, step.id, [&](std::string_view frame) {
    index.frames.push_back({index.bytes, std::ssize(frame), index.lines});
    index.bytes += std::ssize(frame);
    index.lines += count_feeds(frame);
    ends_in_line = !frame.ends_with('\n');
  });
  index.lines += ends_in_line ? 1 : 0;
  return index;
}

/// From the one with the line feed that ends the line before `line`.
std::span<const LineIndex::Frame> frames_from(const LineIndex &index, std::int64_t line) {
  const auto next =
      std::ranges::lower_bound(index.frames, line - 1, {}, &LineIndex::Frame::feeds_before);
  return {next == index.frames.begin() ? next : next - 1, index.frames.end()};
}

void append_frame(Db &db, const LineIndex &index, const LineIndex::Frame &frame, std::string &to) {
  read_log(db, index.step, [&](std::string_view bytes) { to += bytes; }, frame.start, frame.size);
}

void fold_case(std::string &text) {
  for (char &c : text)
    c = static_cast<char>(c + (c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0));
}

} // namespace

std::shared_ptr<const LineIndex> LineIndexes::of(Db &db, const Step &step) {
  constexpr size_t most = 256;
  {
    const std::scoped_lock lock(mutex_);
    for (auto known = recent_.begin(); known != recent_.end(); ++known)
      if ((*known)->step == step.id && (*known)->bytes == step.log_bytes) {
        recent_.splice(recent_.begin(), recent_, known);
        return recent_.front();
      }
  }
  auto index = std::make_shared<const LineIndex>(index_lines(db, step));
  const std::scoped_lock lock(mutex_);
  recent_.push_front(index);
  recent_.resize(std::min(recent_.size(), most));
  return index;
}

std::vector<LogLine> read_lines(Db &db, const LineIndex &index, std::int64_t first, size_t limit) {
  const std::span frames = frames_from(index, first);
  std::vector<LogLine> lines;
  if (frames.empty())
    return lines;
  LogLine line{frames.front().feeds_before + 1, frames.front().start};
  std::string text;
  for (const LineIndex::Frame &frame : frames) {
    text.clear();
    append_frame(db, index, frame, text);
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view piece = rest.substr(0, rest.find('\n'));
      line.bytes += std::ssize(piece);
      if (line.number >= first)
        line.text += piece.substr(0, LogLine::longest - line.text.size());
      if (piece.size() == rest.size())
        break;
      rest.remove_prefix(piece.size() + 1);
      LogLine next{line.number + 1, line.offset + line.bytes + 1};
      if (line.number >= first)
        lines.push_back(std::move(line));
      if (lines.size() == limit)
        return lines;
      line = std::move(next);
    }
  }
  if (line.bytes > 0 && line.number >= first)
    lines.push_back(std::move(line));
  return lines;
}

std::vector<std::int64_t> find_lines(Db &db, const LineIndex &index, std::string_view text,
                                     std::int64_t first, size_t limit) {
  std::string wanted(text);
  fold_case(wanted);
  std::vector<std::int64_t> found;
  if (wanted.empty() || wanted.find('\n') != npos)
    return found;
  std::string window; // A frame, after as much of the one before as a match could begin in.
  for (const LineIndex::Frame &frame : frames_from(index, first)) {
    window.erase(0, window.size() - std::min(window.size(), wanted.size() - 1));
    std::int64_t line = frame.feeds_before + 1 - count_feeds(window);
    append_frame(db, index, frame, window);
    fold_case(window);
    for (std::string_view rest = window;;) {
      const void *match = memmem(rest.data(), rest.size(), wanted.data(), wanted.size());
      if (!match)
        break;
      const size_t at = static_cast<const char *>(match) - rest.data();
      line += count_feeds(rest.substr(0, at));
      if (line >= first && (found.empty() || found.back() != line))
        found.push_back(line);
      if (found.size() == limit)
        return found;
      rest.remove_prefix(std::min(rest.find('\n', at), rest.size()));
    }
  }
  return found;
}

} // namespace culprit
