// layout_readers.h - The config's keys that describe the watched repository's folders.
#pragma once
#include "server/config/readers.h"
#include "server/triage/layout.h"

namespace culprit::config {

/// For keys at the top level. The areas are not among them.
Readers layout_readers(Layout &layout);

} // namespace culprit::config
