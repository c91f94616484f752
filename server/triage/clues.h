// clues.h - The parts of a failure that can be looked for in a diff.
//
// They are worked out once per failure, and then held against every commit of its range.
#pragma once
#include "parsers/failure.h"
#include "server/triage/layout.h"
#include "server/triage/words.h"

#include <memory>

namespace culprit {

/// How many of a stack's innermost frames tell where it crashed. The rest only tell what ran.
constexpr size_t near_frames = 5;

/// How a name figures in the failure.
enum class Mention {
  Gained,  ///< The output has it where a check did not expect it.
  Missing, ///< A check expected it, and the output does not have it there.
  Named,   ///< A diagnostic is about it.
  Printed, ///< The failing command printed it, and no check asked for it.
  Nearby,  ///< It is only on a line that matters.
};

struct NameClue {
  std::string name;
  Mention mention = Mention::Nearby;
  bool key = false; ///< It starts a "key: value" line, which makes even a plain word telling.
};

/// Tests' paths within their suites, by file name.
using TestsByName = std::multimap<std::string, std::string, std::less<>>;

struct Clues {
  Failure failure;
  std::vector<NameClue> names;
  std::vector<WordClue> words;       ///< Sorted by `word`.
  std::vector<std::string> files;    ///< The files that the output names, normalized.
  std::vector<std::string> phrases;  ///< Intruding lines and assertion messages, whole.
  std::vector<std::string> echoes;   ///< The lines of a build error that may be quoted source.
  std::vector<std::string> asserted; ///< The functions that a failed assertion calls.
  std::string output;           ///< Its lines as one, with single spaces, since pastes are wrapped.
  std::string file;             ///< Normalized.
  std::string test;             ///< The test's path within its suite.
  std::string text;             ///< The command, the target, the file and the excerpt.
  std::string warning;          ///< "unused-value" of an error that ends in "[-Wunused-value]".
  std::string unit_case;        ///< "(Suite,Case)", as a unit test's definition has it.
  bool compiled = false;        ///< Unit tests' sources are part of what failed.
  bool name_is_unknown = false; ///< The error is that something is not declared or not defined.

  /// How many tests began to fail with this symptom in the same build, this one included. The
  /// caller sets it, since one failure does not tell.
  int crowd = 1;
  std::shared_ptr<const TestsByName> crowd_tests; ///< Those tests, if the caller knows them.

  std::vector<std::string> projects; ///< Where the failure is. Empty when the log does not tell.
  std::string file_project;          ///< The one that holds `file`, if its path tells.
  std::vector<std::string> needs;    ///< What those depend on, however indirectly.
  /// The backends whose code can be running. Nothing when any can.
  std::optional<std::vector<std::string>> backends;
  std::vector<std::string> named_backends; ///< Those that the failure mentions in any way.
  bool fresh_toolchain = false;            ///< What failed was compiled by a just-built compiler.
};

/// `context` is the names of the builders and steps that showed the failure.
Clues find_clues(const Failure &failure, std::string_view context, const Layout &layout);

/// The build failed, as opposed to a program that it made.
bool is_build_error(const Failure &failure);
bool is_unit_test_failure(const Failure &failure);
/// A tool crashed while it built a target. GCC does not count, since no commit can have changed it.
bool is_compiler_crash(const Failure &failure);

/// "LLVM :: CodeGen/a.ll" is the test "CodeGen/a.ll" of the suite "LLVM".
std::string test_path(const Failure &failure);
std::string_view test_suite(const Failure &failure);

/// "size" of "size: 4"; empty for a line of another form.
std::string key_of(std::string_view line);

/// "foo" of "llvm::Bar<int>::foo(int) const".
std::string_view last_name(std::string_view symbol);
/// Whether a symbol from a log is this function. Either may lack its outer namespaces.
bool same_function(std::string_view symbol, std::string_view function);

/// Made of several words, as in "fooBar" or "foo_bar".
bool is_compound(std::string_view name);
/// Compound and long, so that two uses of it are unlikely to be a coincidence.
bool is_distinctive(std::string_view name);

} // namespace culprit
