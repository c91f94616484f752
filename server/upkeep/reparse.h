// reparse.h - Parses one build's stored logs again, and replaces its failures if they have changed.
#pragma once
#include "parsers/log_parser.h"
#include "server/pipeline/history.h"

namespace culprit {

struct Reparsed {
  bool changed = false;
  /// A step was left as it was, because its failure's other builds have lost their logs. With only
  /// a part of it renamed, a break would seem to end, and another to begin, at an innocent commit.
  bool held_back = false;
};

/// Leaves the build's tracks queued, with the decisions and bisections that bore on their
/// forerunners. If it is cut short, another call finishes the work.
Reparsed reparse(Store &store, const History &history, Id build, const ParseOptions &options);

} // namespace culprit
