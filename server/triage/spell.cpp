#include "server/triage/spell.h"

#include <cmath>

namespace culprit {
namespace {

constexpr Position longest_reach = 300;

bool is_pass(const Observation &seen) { return seen.outcome == Outcome::Passed; }

/// How many passes in a row would be a surprise at the spell's own rate.
std::ptrdiff_t surprising_passes(const Episode &episode) {
  constexpr double surprise = 0.005;
  constexpr double most = 60;
  const auto failures = static_cast<double>(episode.failures.size());
  const auto passes = static_cast<double>(
      std::count_if(episode.failures.front(), episode.failures.back(), is_pass));
  return std::lround(
      std::min(most, std::log(surprise) / std::log1p(-failures / (failures + passes + 3))));
}

double passes_within(const Spell &spell, Position from, Position before) {
  return static_cast<double>(
      std::max<std::ptrdiff_t>(0, std::ranges::lower_bound(spell.passes, before) -
                                      std::ranges::lower_bound(spell.passes, from)));
}

/// The results from `position` to the last failure.
Tally tally_from(const Spell &spell, Position position) {
  return {static_cast<double>(spell.episode.failures.size()),
          passes_within(spell, position, spell.episode.last_fail() + 1)};
}

/// The logarithm of the chance at the rate that fits best, which no explanation can beat.
double log_scale(const Spell &spell) {
  const Tally seen = tally_from(spell, spell.episode.first_fail());
  return log_chance_at(seen.failures / (seen.failures + seen.passes), seen);
}

} // namespace

std::optional<Spell> find_spell(const std::vector<const Episode *> &parts,
                                const std::vector<Observation> &sorted) {
  if (parts.size() < 2)
    return std::nullopt;
  Spell spell;
  Episode &episode = spell.episode;
  for (const Episode *part : parts)
    episode.failures.insert(episode.failures.end(), part->failures.begin(), part->failures.end());
  std::ranges::sort(episode.failures);
  episode.outside_changed = parts.front()->outside_changed;

  const std::ptrdiff_t reach = surprising_passes(episode);
  std::ptrdiff_t count = 0;
  for (const Observation *seen = episode.failures.front();
       seen-- != sorted.data() && count < reach;)
    if (is_pass(*seen) && seen->run.position < episode.first_fail()) {
      if (episode.last_pass && seen->run.position < episode.first_fail() - longest_reach)
        break;
      episode.last_pass = seen;
      ++count;
    }
  if (!episode.last_pass)
    return std::nullopt;
  count = 0;
  for (const Observation &seen : sorted) {
    if (!is_pass(seen) || episode.end)
      continue;
    if (&seen <= episode.last_pass)
      spell.passes_before += seen.stands_for;
    else {
      spell.passes.push_back(seen.run.position);
      spell.passes_before += seen.stands_for - 1;
    }
    if (&seen > episode.failures.back() && ++count >= reach)
      episode.end = &seen;
  }
  return spell;
}

double chance_from(const Spell &spell, Position position, Position mended) {
  constexpr double mended_quietly = 0.2;
  const Tally during = tally_from(spell, position);
  const Tally since{0, passes_within(spell, spell.episode.last_fail() + 1, mended)};
  const double scale = log_scale(spell);
  double chance = 0;
  for (const auto [rate, prior] : rates_after)
    chance += prior * std::exp(log_chance_at(rate, during) - scale) *
              std::max(chance_at(rate, since), mended_quietly);
  return chance;
}

double chance_all_along(const Spell &spell, Tally known) {
  const Tally rest{static_cast<double>(spell.episode.failures.size() - 1),
                   static_cast<double>(spell.passes_before + std::ssize(spell.passes))};
  return std::exp(log_chance_after(known, rest) - log_scale(spell));
}

} // namespace culprit
