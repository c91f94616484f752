// log_lines.h - Reads a stored log by line number, and searches it, without holding it whole.
//
// Logs are stored by byte offset, while failures and people count lines. One pass over a log notes
// the line that each frame begins in; after that, any line costs the frames that hold it.
#pragma once
#include "storage/records/build.h"
#include "storage/sqlite.h"

#include <list>
#include <mutex>

namespace culprit {

struct LineIndex {
  struct Frame {
    std::int64_t start = 0, size = 0;
    std::int64_t feeds_before = 0; ///< Line feeds before `start`.
  };
  Id step = 0;
  std::int64_t bytes = 0, lines = 0;
  std::vector<Frame> frames;
};

/// The indexes of the logs that were read last. Any thread may use it.
class LineIndexes {
public:
  std::shared_ptr<const LineIndex> of(Db &db, const Step &step);

private:
  std::mutex mutex_;
  std::list<std::shared_ptr<const LineIndex>> recent_;
};

struct LogLine {
  static constexpr size_t longest = 4000;
  std::int64_t number = 0;            ///< 1-based.
  std::int64_t offset = 0, bytes = 0; ///< Of the whole line, without its line feed.
  std::string text;                   ///< Its first `longest` bytes.
};

std::vector<LogLine> read_lines(Db &db, const LineIndex &index, std::int64_t first, size_t limit);

/// The numbers of the lines from `first` on that contain `text`, whatever the case of its ASCII.
std::vector<std::int64_t> find_lines(Db &db, const LineIndex &index, std::string_view text,
                                     std::int64_t first, size_t limit);

} // namespace culprit
