// clues.h - What a line might be evidence of.
//
// Each line is searched once, for all the literals that any reader cares about. Readers then look
// only at the lines with their clues, which is what keeps a log full of failures fast.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

using Clues = std::uint32_t;

namespace clue {
enum : Clues {
  // From literals alone, so each reader still has to confirm them.
  Trouble = 1U << 0, ///< A word such as "error" or "cannot", in any sense.
  Located = 1U << 1, ///< May be a diagnostic.
  RunLine = 1U << 2,
  Status = 1U << 3,  ///< How one command ended.
  NoCheck = 1U << 4, ///< FileCheck gave up before it matched anything.
  Verify = 1U << 5,
  Assertion = 1U << 6,
  Crash = 1U << 7,
  Sanitizer = 1U << 8,
  UnitTest = 1U << 9,
  Link = 1U << 10,
  CMake = 1U << 11,
  Docs = 1U << 12,
  Recipe = 1U << 13,
  Disk = 1U << 14,
  Memory = 1U << 15,
  Network = 1U << 16,
  Checkout = 1U << 17,
  Machine = 1U << 18,

  // From the line's form and its neighbours.
  Error = 1U << 20, ///< A located error that is not FileCheck's.
  Warning = 1U << 21,
  CheckError = 1U << 22,
  CheckNote = 1U << 23,
  Frame = 1U << 28,   ///< Of a stack.
  Marker = 1U << 24,  ///< An annotation in FileCheck's input dump.
  Piped = 1U << 25,   ///< FileCheck's input, as FileCheck shows it.
  Echo = 1U << 26,    ///< Source text under a diagnostic, or a nested run. Never evidence.
  Command = 1U << 27, ///< A command or a test's name. Never evidence.
};
} // namespace clue

/// The clues that follow from the literals in `text`.
Clues find_clues(Text text);

} // namespace culprit::parsing
