// diff_line.h - One added or removed line.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

struct DiffLine {
  int number = 0; ///< 1-based; in the new file if added, else in the old one.
  bool added = false;
  std::string text;
};

} // namespace culprit
