#include "storage/logs.h"

#include "storage/compression.h"

#include <future>

namespace culprit {
namespace {

constexpr size_t frame_bytes = size_t{256} << 10;

} // namespace

void LogPacker::append(std::string_view text) {
  if (std::ssize(text) > max_bytes - step_.log_bytes) {
    text = text.substr(0, max_bytes - step_.log_bytes);
    step_.truncated = true;
  }
  step_.log_bytes += std::ssize(text);
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, frame_bytes - pending_.size());
    pending_ += piece;
    text.remove_prefix(piece.size());
    if (pending_.size() == frame_bytes)
      finish();
  }
}

void LogPacker::finish() {
  if (!pending_.empty())
    step_.frames.push_back(compress(pending_));
  pending_.clear();
}

void pack_log(Step &step, std::string_view text) {
  const auto pack = [](std::string_view part) {
    Step packed;
    LogPacker packer(packed);
    packer.append(part);
    packer.finish();
    return packed.frames;
  };
  step.truncated = step.truncated || std::ssize(text) > LogPacker::max_bytes;
  text = text.substr(0, LogPacker::max_bytes);
  step.log_bytes = std::ssize(text);
  // Compression is the slowest part of a long log's way to its verdict, so two threads share it.
  const size_t half = text.size() / frame_bytes / 2 * frame_bytes;
  auto first =
      std::async(half > 0 ? std::launch::async : std::launch::deferred, pack, text.substr(0, half));
  std::vector<LogFrame> second = pack(text.substr(half));
  step.frames = first.get();
  std::ranges::move(second, std::back_inserter(step.frames));
}

void save_log(Db &db, Id step, const std::vector<LogFrame> &frames) {
  std::int64_t start = 0;
  for (const LogFrame &frame : frames) {
    db.run("INSERT INTO log_frames VALUES (?, ?, ?, ?)", step, start, frame.size, Blob{frame.data});
    start += frame.size;
  }
}

void read_log(Db &db, Id step, const std::function<void(std::string_view)> &sink,
              std::int64_t offset, std::int64_t limit) {
  const std::int64_t end = offset + limit;
  Rows rows = db.query("SELECT start, size, data FROM log_frames"
                       " WHERE step = ?1 AND start > ?2 - ?4 AND start + size > ?2 AND start < ?3"
                       " ORDER BY start",
                       step, offset, end, frame_bytes);
  LogFrame frame;
  std::string text;
  while (rows.next()) {
    std::int64_t start = 0;
    rows.into(start, frame.size, frame.data);
    decompress(frame, text);
    const std::int64_t from = std::max(offset, start);
    sink(std::string_view(text).substr(from - start, end - from));
  }
}

} // namespace culprit
