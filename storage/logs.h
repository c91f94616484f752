// logs.h - Logs, kept as independent zstd frames so that a range can be read alone.
#pragma once
#include "storage/records/build.h"
#include "storage/sqlite.h"

#include <functional>

namespace culprit {

/// Compresses a step's log as it arrives.
class LogPacker {
public:
  /// What comes after this many bytes is dropped, and the step is marked as truncated.
  static constexpr std::int64_t max_bytes = std::int64_t{1} << 30;

  explicit LogPacker(Step &step) : step_(step) {}
  void append(std::string_view text);
  void finish();

private:
  Step &step_;
  std::string pending_;
};

/// Gives `step` the log `text`.
void pack_log(Step &step, std::string_view text);

void save_log(Db &db, Id step, const std::vector<LogFrame> &frames);

/// Hands `sink` the bytes from `offset` on, at most `limit` of them, piece by piece.
void read_log(Db &db, Id step, const std::function<void(std::string_view)> &sink,
              std::int64_t offset = 0, std::int64_t limit = LogPacker::max_bytes);

} // namespace culprit
