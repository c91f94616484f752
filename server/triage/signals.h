// signals.h - How much each kind of evidence counts.
//
// A weight multiplies the odds that a commit caused a failure; 1 is a commit to the failing project
// about which nothing else is known. Signals of one group overlap, so only the best of each counts.
// The weights are estimates, not fitted to data.
#pragma once

namespace culprit {

struct Signal {
  double weight = 1;
  bool strong = false; ///< Enough to blame a commit after one failing build.
};

namespace signals {

// Text: the failure's words on a changed line of code.
constexpr Signal phrase_added{2000, true};
constexpr Signal printed_name_novel{2000, true};
constexpr Signal name_novel{200, true};
constexpr Signal printed_name_changed{100, true};
constexpr Signal name_changed{6};
constexpr Signal nearby_name_changed{3};

// Place: the failure's file or function among the changed ones.
constexpr Signal failing_line_written{200, true};
constexpr Signal test_added{200, true};
constexpr Signal failing_file_changed{60, true};
constexpr Signal top_frame_changed{40, true};
constexpr Signal test_changed{25, true};
constexpr Signal test_input_changed{10};
constexpr Signal crash_site_changed{6};
constexpr Signal failing_file_changed_elsewhere{3};
constexpr Signal lower_frame_changed{4};
constexpr Signal same_subsystem{2.5};

// Reach: can the changed files affect what failed at all?
constexpr double own_project = 1;
constexpr double dependency = 0.2;
constexpr double test_support = 0.1;
constexpr double other_backend = 0.01;
constexpr double other_project = 0.003;
constexpr double inert = 0.0005;

} // namespace signals
} // namespace culprit
