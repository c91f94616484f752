#include "storage/logs.h"

#include <zstd.h>

namespace culprit {
namespace {

constexpr size_t frame_bytes = size_t{256} << 10;
constexpr int compression_level = 1; // Higher levels halve the speed to save a tenth of the space.

size_t checked(size_t result) {
  if (ZSTD_isError(result) != 0)
    throw std::runtime_error(std::string("stored log: ") + ZSTD_getErrorName(result));
  return result;
}

LogFrame compress(std::string_view text) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx *)> context(ZSTD_createCCtx(),
                                                                                 ZSTD_freeCCtx);
  std::string data(ZSTD_compressBound(text.size()), '\0');
  const size_t size = checked(ZSTD_compressCCtx(context.get(), data.data(), data.size(),
                                                text.data(), text.size(), compression_level));
  return {static_cast<std::int64_t>(text.size()), data.substr(0, size)};
}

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
  LogPacker packer(step);
  packer.append(text);
  packer.finish();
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
    text.resize(frame.size);
    checked(ZSTD_decompress(text.data(), text.size(), frame.data.data(), frame.data.size()));
    const std::int64_t from = std::max(offset, start);
    sink(std::string_view(text).substr(from - start, end - from));
  }
}

} // namespace culprit
