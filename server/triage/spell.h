// spell.h - Did a commit make this test flaky?
//
// A spell is a track's failures that come and go, taken as one. Its cause may lie before recent
// passes, so its range reaches back past them, and each pass after a commit counts against it.
#pragma once
#include "server/triage/episodes.h"
#include "server/triage/rates.h"

namespace culprit {

struct Spell {
  Episode episode;
  std::vector<Position> passes; ///< From the start of the range on, in order.
  int passes_before = 0;        ///< Before the range.
};

/// `parts` are episodes of `sorted`, in order. Nothing
/// if they are fewer than two, or if no pass is known before them.
std::optional<Spell> find_spell(const std::vector<const Episode *> &parts,
                                const std::vector<Observation> &sorted);

// These two chances are divided by one number, since a long spell's are too small for a double.

/// The chance of the spell if the commit at `position` made the test flaky until `mended`.
double chance_from(const Spell &spell, Position position, Position mended = no_end);
/// Its chance, given the first failure, if the test was always flaky. `known` is what one failure
/// tells about the rate.
double chance_all_along(const Spell &spell, Tally known);

} // namespace culprit
