// margin.h - What mail clients and CI systems write in front of each line.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

/// `line` without its quoting, timestamp or build node, in any order. Indentation stays.
Text strip_margin(Text line);

} // namespace culprit::parsing
