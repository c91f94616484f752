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
/// if they are too few to tell from chance, or if no pass is known before them.
std::optional<Spell> find_spell(const std::vector<const Episode *> &parts,
                                const std::vector<Observation> &sorted);

/// The chance of the spell if the commit at `position` made the test flaky until `mended`. Like
/// every weight, it is relative to a commit that breaks the test for good.
double chance_from(const Spell &spell, Position position, Position mended = no_end);
/// Every pass and failure, with the range's.
Tally whole_tally(const Spell &spell);

} // namespace culprit
