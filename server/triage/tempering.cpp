#include "server/triage/tempering.h"

#include "server/triage/track.h"
#include "storage/records/text.h"

#include <cmath>

namespace culprit {
namespace {

bool is_stack_signal(const Signal *signal) {
  return signal == &signals::top_frame_changed || signal == &signals::lower_frame_changed ||
         signal == &signals::crash_line_changed;
}

/// Whether it changes code that the failing test is there to try. A test outside any folder does
/// not tell which of its project's code that is.
bool may_break_test(const Evidence &evidence, const Clues &clues) {
  return !evidence.only_tests && (is_close(evidence) || shows(evidence, signals::exercised) ||
                                  (!has(clues.test, "/") && evidence.reach >= 1));
}

/// `contested` tells that another commit of the range may well have broken the test.
void temper_one(Evidence &evidence, const Failure &failure, bool contested) {
  // Few commits change one of a handful of functions, and its depth tells little.
  constexpr double on_stack = 20;
  // Below this estimate a signal names just a file or a common name, as a neighbour's work does.
  constexpr double particular = 10;
  constexpr double contested_edit = 2;
  const bool by_chance = may_strike_by_chance(failure);
  double strong = 1;
  double lesser = 1; // Mostly tells again what another signal has told, so only the best counts.
  for (const auto &[signal, amount] : evidence.amounts) {
    const double factor = std::pow(signal->factor, amount);
    if (signal == &signals::namesake_changed) { // Everyday work on a component edits that file.
      evidence.strong = evidence.changed_cause;
    } else if (signal == &signals::test_changed && contested) {
      // Whoever edits a test runs it, so the other commit is about as likely.
      evidence.strong = evidence.changed_cause;
      lesser = std::max(lesser, std::min(factor, contested_edit));
    } else if (is_stack_signal(signal) && failure.kind != FailureKind::Link) {
      evidence.reach = 1; // Whatever its project, that code ran.
      strong *= by_chance ? on_stack : std::max(on_stack, factor);
    } else if (signal->strength == Strength::Strong) {
      strong *= factor;
    } else if (signal->estimate >= telling_estimate) {
      lesser = std::max(lesser, signal->estimate >= particular ? factor : std::sqrt(factor));
    }
  }
  if (by_chance) // It strikes where it likes, so some commit is bound to be near it now and then.
    evidence.strong = evidence.changed_cause || evidence.wrote_site;
  const double pointed = evidence.reach * std::max(strong, lesser);
  // All the rest together at most double a commit's odds.
  const double vague = std::sqrt(evidence.weight / pointed);
  evidence.weight = pointed * (vague < 1 ? std::sqrt(vague) : 2 - 1 / vague);
}

} // namespace

bool shows(const Evidence &evidence, const Signal &signal) {
  return std::ranges::any_of(evidence.amounts,
                             [&](const auto &amount) { return amount.first == &signal; });
}

bool is_on_stack(const Evidence &evidence) {
  return std::ranges::any_of(evidence.amounts,
                             [](const auto &amount) { return is_stack_signal(amount.first); });
}

bool is_close(const Evidence &evidence) {
  return !evidence.against && (shows(evidence, signals::same_subsystem) ||
                               std::ranges::any_of(evidence.amounts, [](const auto &amount) {
                                 return amount.first->estimate >= telling_estimate;
                               }));
}

void temper(std::vector<Evidence> &range, const Clues &clues) {
  const auto breaks = [&](const Evidence &evidence) { return may_break_test(evidence, clues); };
  const std::ptrdiff_t breakers = std::ranges::count_if(range, breaks);
  for (Evidence &evidence : range)
    temper_one(evidence, clues.failure, breakers > (breaks(evidence) ? 1 : 0));
}

} // namespace culprit
