// signals.h - Each kind of evidence: how much it counts, and the sentence that states it.
//
// A factor multiplies the odds that a commit caused a failure, where 1 is a commit to the
// failing project about which nothing else is known. A graded signal's factor applies once per unit
// of its amount.
//
// `./run bench ranking --fit` rewrites the first number of each row. The second is the estimate
// that the fit starts from and is pulled towards, so a signal that the cases seldom show keeps a
// sane value. Where signals exclude each other, the one with the highest estimate is taken.
#pragma once
#include <string_view>

namespace culprit {

enum class Strength {
  Some,
  Strong,  ///< Specific enough to blame a commit after one failing build.
  Against, ///< The commit is no plausible cause.
};

struct Signal {
  std::string_view name;
  double factor = 1, estimate = 1;
  Strength strength = Strength::Some;
  std::string_view sentence; ///< A format string.
};

/// From this estimate on, a signal points at a commit rather than hinting at it.
constexpr double telling_estimate = 4;

namespace signals {
using enum Strength;

// clang-format off
// Reach: can the changed files affect what failed? The file that comes closest decides.
inline constexpr Signal own_project{"own_project", 1, 1, Some, ""};
inline constexpr Signal dependency{"dependency", 0.203, 0.2, Some,
  "It changes {}, which the failing code depends on."};
inline constexpr Signal unnamed_backend{"unnamed_backend", 0.276, 0.3, Some,
  "It changes only the {} backend, which the failure does not mention."};
inline constexpr Signal unnamed_component{"unnamed_component", 0.279, 0.3, Some,
  "It changes {}, which little else uses and the failure does not mention."};
inline constexpr Signal not_included{"not_included", 0.0299, 0.03, Some,
  "It changes no header or build file, and the error is in a file that it leaves alone."};
inline constexpr Signal test_support{"test_support", 0.0478, 0.05, Some,
  "It changes files that tests may share."};
inline constexpr Signal other_backend{"other_backend", 0.00998, 0.01, Against,
  "It changes the {} backend, which this test does not run."};
inline constexpr Signal other_project{"other_project", 0.003, 0.003, Against,
  "It changes {}, which {} does not depend on."};
inline constexpr Signal inert{"inert", 0.0005, 0.0005, Against,
  "It changes only documentation, comments, other tests or files that no build uses."};

// Text: the failure's own text on a changed line of code. The best one counts.
inline constexpr Signal phrase_added{"phrase_added", 1000, 1000, Strong,
  "It adds the very text {} to {}."};
inline constexpr Signal printed_name_novel{"printed_name_novel", 900, 900, Strong,
  "It {} {}, which {}, at {}."};
inline constexpr Signal name_novel{"name_novel", 150, 150, Strong,
  "It {} {}, which {}, at {}."};
inline constexpr Signal crashing_function_added{"crashing_function_added", 140, 140, Strong,
  "It adds the function {}, which {}, at {}."};
inline constexpr Signal output_name_novel{"output_name_novel", 100, 100, Strong,
  "It {} {}, which {}, at {}."};
inline constexpr Signal warning_enabled{"warning_enabled", 100, 100, Strong,
  "It brings in the warning {}, at {}."};
inline constexpr Signal printed_name_changed{"printed_name_changed", 60, 60, Strong,
  "It {} {}, which {}, at {}."};
inline constexpr Signal message_added{"message_added", 50, 50, Strong,
  "It adds the message {} to {}."};
inline constexpr Signal quoted_line_added{"quoted_line_added", 40, 40, Strong,
  "It adds a line to {} that the error quotes."};
inline constexpr Signal error_name_novel{"error_name_novel", 20.1, 20, Strong,
  "It {} {}, which {}, at {}."};
inline constexpr Signal include_dropped{"include_dropped", 35, 35, Some,
  "It removes {} from {}, and the error is an unknown name."};
inline constexpr Signal link_dropped{"link_dropped", 57.3, 60, Some,
  "It removes {} from {}, and the link lacks a symbol."};
inline constexpr Signal opcode_added{"opcode_added", 60, 60, Strong,
  "It adds {} to {}, and the output has that instruction."};
inline constexpr Signal nearby_name_novel{"nearby_name_novel", 5.76, 6, Some,
  "It {} {}, which {}, at {}."};
inline constexpr Signal name_changed{"name_changed", 5.02, 5, Some,
  "It {} {}, which {}, at {}."};
inline constexpr Signal nearby_name_changed{"nearby_name_changed", 2.01, 2, Some,
  "It {} {}, which {}, at {}."};

// Place: the failure's test, file or function among the changed ones. The best one counts.
inline constexpr Signal failing_line_written{"failing_line_written", 198, 200, Strong,
  "It wrote the failing line of {}."};
inline constexpr Signal test_added{"test_added", 192, 200, Strong,
  "It adds the failing test, {}."};
inline constexpr Signal missing_file_removed{"missing_file_removed", 150, 150, Strong,
  "It removes {}, which the error is about."};
inline constexpr Signal failing_file_changed{"failing_file_changed", 60.7, 60, Strong,
  "It changes the failing file, {}."};
inline constexpr Signal top_frame_changed{"top_frame_changed", 40, 40, Strong,
  "It changes {}, which {}."};
inline constexpr Signal test_changed{"test_changed", 32.6, 30, Strong,
  "It changes the failing test, {}."};
inline constexpr Signal crash_line_changed{"crash_line_changed", 20, 20, Strong,
  "It changes {} right where the run ended."};
inline constexpr Signal namesake_changed{"namesake_changed", 12.1, 12, Strong,
  "It changes {}, which the failing test is named after."};
inline constexpr Signal test_extended{"test_extended", 5, 5, Some,
  "It adds to the failing test, {}, but only after the check that fails."};
inline constexpr Signal test_input_changed{"test_input_changed", 9.9, 10, Some,
  "It changes {}, which the test reads."};
inline constexpr Signal crash_site_changed{"crash_site_changed", 5.7, 6, Some,
  "It changes {}, where the run ended."};
inline constexpr Signal failing_file_changed_elsewhere{"failing_file_changed_elsewhere", 4.99, 5, Some,
  "It changes {}, but far from the failing line."};
inline constexpr Signal failing_file_changed_otherwise{"failing_file_changed_otherwise", 4, 4, Strong,
  "It changes {}, but neither the unknown name nor what the file includes."};
inline constexpr Signal named_file_changed{"named_file_changed", 4.44, 4.5, Some,
  "It changes {}, which the log names."};
inline constexpr Signal lower_frame_changed{"lower_frame_changed", 6.52, 6.5, Some,
  "It changes {}, which {}."};
inline constexpr Signal twin_changed{"twin_changed", 2.94, 3, Some,
  "It changes {}, which is named like {}."};

// Neighbourhood: the failure's folder.
inline constexpr Signal same_subsystem{"same_subsystem", 2.03, 2, Some,
  "It changes {}, and the failure is in {} too."};
inline constexpr Signal exercised{"exercised", 2.1, 2.3, Some,
  "It changes {}, which the tests in {} exercise."};
inline constexpr Signal tested_elsewhere{"tested_elsewhere", 0.461, 0.5, Some,
  "But the tests that come with it are all outside {}."};
inline constexpr Signal seldom_run{"seldom_run", 0.277, 0.3, Some,
  "But it changes only code that the commands of the failing test seldom run, in {}."};

// Words: graded by how unlikely it is that the commit has them by chance.
inline constexpr Signal words_in_message{"words_in_message", 2.15, 1.5, Some,
  "Its message shares words with the failure: {}."};
inline constexpr Signal words_in_paths{"words_in_paths", 1.92, 1.5, Some,
  "The paths that it changes share words with the failure: {}."};
inline constexpr Signal words_in_test_paths{"words_in_test_paths", 1.69, 1.5, Some,
  "The paths of its tests share words with the failure: {}."};
inline constexpr Signal words_in_lines{"words_in_lines", 2.22, 1.5, Some,
  "Its changed code shares words with the failure: {}."};
inline constexpr Signal words_nearby{"words_nearby", 1.57, 1.3, Some,
  "The code around its changes shares words with the failure: {}."};
inline constexpr Signal words_in_tests{"words_in_tests", 1.78, 1.3, Some,
  "Its changes to tests share words with the failure: {}."};
inline constexpr Signal test_commands_in_subject{"test_commands_in_subject", 1.64, 1.5, Some,
  "Its message or paths share words with the commands of the failing test: {}."};
inline constexpr Signal test_words_in_subject{"test_words_in_subject", 1.6, 1.3, Some,
  "Its message or paths share words with the text of the failing test: {}."};
inline constexpr Signal test_words_in_lines{"test_words_in_lines", 1.44, 1.3, Some,
  "Its changed code shares words with the text of the failing test: {}."};
inline constexpr Signal test_commands_in_lines{"test_commands_in_lines", 1.5, 1.3, Some,
  "Its changed code shares words with the commands of the failing test: {}."};
inline constexpr Signal test_words_nearby{"test_words_nearby", 1.31, 1.3, Some,
  "The code around its changes shares words with the text of the failing test: {}."};

// Nature: what sort of commit it is, whatever failed.
inline constexpr Signal enables{"enables", 2.15, 2, Some,
  "Its title says that it turns something on or changes a default."};
inline constexpr Signal extends{"extends", 1.26, 1.3, Some,
  "Its title says that it adds or improves something."};
inline constexpr Signal comes_with_tests{"comes_with_tests", 1.15, 1.3, Some,
  "It comes with tests, so it is meant to change behaviour."};
inline constexpr Signal build_file_changed{"build_file_changed", 2.87, 3, Some,
  "It changes {}, and it is the build that failed."};
inline constexpr Signal reland{"reland", 1.61, 1.5, Some,
  "It lands a change again that had been reverted."};
inline constexpr Signal revert{"revert", 0.222, 0.25, Some,
  "But it is a revert, and those seldom break anything."};
inline constexpr Signal no_functional_change{"no_functional_change", 0.352, 0.4, Some,
  "But its message says that it changes no behaviour."};
inline constexpr Signal tidies{"tidies", 0.364, 0.4, Some,
  "But its title says that it only tidies up."};
inline constexpr Signal only_adds{"only_adds", 0.512, 0.5, Some,
  "But it only adds code, and alters none."};

// Order: what later commits of the range did to the failing test or file.
inline constexpr Signal test_added_later{"test_added_later", 0.198, 0.2, Some,
  "But the failing test came only later, with {}."};
inline constexpr Signal site_changed_later{"site_changed_later", 0.473, 0.5, Some,
  "But {} changed the same file afterwards."};
// clang-format on

} // namespace signals
} // namespace culprit
