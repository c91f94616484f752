// lit_lines.h - The lines that lit itself prints, each recognised on its own.
//
// Every function takes a line without its margin and its surrounding blanks.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

enum class Outcome { Passed, PassedOnRetry, NotRun, Failed };

struct LitStatus {
  Text word; ///< "FAIL". Refers to static storage.
  Outcome outcome = Outcome::Failed;
};

/// "FAIL: LLVM :: a.ll (3 of 9)"
struct LitResult {
  LitStatus status;
  Text test;                ///< Empty if it is cut off.
  int index = 0, total = 0; ///< Zero without the counter.
};
std::optional<LitResult> parse_lit_result(Text text, bool cut);

/// "**** TEST 'LLVM :: a.ll' FAILED ****". The name is empty if it is cut off.
std::optional<Text> parse_lit_banner(Text text);

/// "-- Testing: 9 tests, 2 workers --". Returns the number of tests.
std::optional<int> parse_lit_header(Text text);

/// "Failed Tests (2):"
std::optional<LitStatus> parse_lit_list_heading(Text text);

/// Whether `text` only sets one command's output apart from the next.
bool is_lit_framing(Text text);

/// Whether `text` is a test's name and nothing else, strictly enough for a line with no heading.
bool is_bare_test_name(Text text);

/// Whether a name that the end of the log may have cut looks whole.
bool has_test_extension(Text test);

/// For a GoogleTest shard, "Unit :: A/./ATests/3/8", the name without its two numbers.
std::optional<Text> shard_program(Text test);

} // namespace culprit::parsing
