#include "server/triage/episodes.h"
#include "server/triage/spell.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace culprit {
namespace {

using testing::ElementsAre;

/// One string per lane and one character per commit: 'p' passes, 'F' fails, ' ' is not built.
std::vector<Observation> observe(const std::vector<std::string> &lanes) {
  std::vector<Observation> all;
  for (int lane = 0; lane < std::ssize(lanes); ++lane)
    for (Position at = 0; at < std::ssize(lanes[lane]); ++at)
      if (const char c = lanes[lane][at]; c != ' ')
        all.push_back({lane,
                       std::to_string(lane),
                       {.build = std::ssize(all), .position = at},
                       c == 'F' ? Outcome::Failed : Outcome::Passed});
  sort_observations(all);
  return all;
}

/// Each episode as "LAST_PASS..FIRST_FAIL", and ", ended AT" if it has.
std::vector<std::string> ranges(const std::vector<std::string> &lanes) {
  const std::vector<Observation> all = observe(lanes);
  std::vector<std::string> found;
  for (const Episode &e : find_episodes(all))
    found.push_back((e.last_pass ? std::to_string(e.last_pass->run.position) : "?") + ".." +
                    std::to_string(e.first_fail()) +
                    (e.end ? ", ended " + std::to_string(e.end->run.position) : ""));
  return found;
}

TEST(Episodes, NarrowAcrossLanes) {
  EXPECT_THAT(ranges({"p    F", "   p    F"}), ElementsAre("3..5"));
  EXPECT_THAT(ranges({"  F F"}), ElementsAre("?..2"));
  EXPECT_THAT(ranges({"pF", "     F"}), ElementsAre("0..1"));
}

TEST(Episodes, EndAtAPassAndStartAfresh) {
  EXPECT_THAT(ranges({"pFFppF"}), ElementsAre("0..1, ended 3", "4..5"));
  // The slow lane never saw the gap, and its second failure belongs to the second break.
  EXPECT_THAT(ranges({"pFFppF", "p F    F"}), ElementsAre("0..1, ended 3", "4..5"));
}

TEST(Episodes, StayOpenWhileALaneStillFails) {
  EXPECT_THAT(ranges({"pFp", "pF  F"}), ElementsAre("0..1"));
}

RC_GTEST_PROP(Episodes, HoldTheCulpritOfASteadyBreakWhereverBuildersSample, ()) {
  const int culprit = *rc::gen::inRange(1, 30);
  const int fix = *rc::gen::inRange(culprit + 1, 40);
  std::vector<std::string> lanes(*rc::gen::inRange(1, 6), "p");
  for (std::string &lane : lanes)
    for (int at = 1; at < 40; ++at)
      lane += *rc::gen::inRange(0, 4) > 0 ? ' ' : "pF"[at >= culprit && at < fix ? 1 : 0];
  std::erase_if(lanes, [](const std::string &lane) { return !contains(lane, 'F'); });
  RC_PRE(!lanes.empty());
  const std::vector<Observation> all = observe(lanes);
  const std::vector<Episode> episodes = find_episodes(all);
  RC_ASSERT(episodes.size() == 1U);
  RC_ASSERT(episodes[0].last_pass->run.position < culprit && culprit <= episodes[0].first_fail());
  if (episodes[0].end)
    RC_ASSERT(episodes[0].end->run.position >= fix);
}

TEST(Spells, KeepTheirOddsHoweverLongTheyLast) {
  for (const int rounds : {5, 5000}) {
    std::string lane(300, 'p');
    for (int i = 0; i < rounds; ++i)
      lane += "Fp";
    const std::vector<Observation> all = observe({lane});
    const std::vector<Episode> episodes = find_episodes(all);
    std::vector<const Episode *> parts;
    parts.reserve(episodes.size());
    for (const Episode &episode : episodes)
      parts.push_back(&episode);
    const Spell spell = find_spell(parts, all).value();
    EXPECT_LT(spell.episode.last_pass->run.position, 295);
    EXPECT_GT(chance_from(spell, 300), chance_from(spell, 297));
    EXPECT_GT(chance_from(spell, 297), 100 * chance_all_along(spell, {0.5, 7}));
  }
}

RC_GTEST_PROP(Episodes, TakeEveryFailureOnce, ()) {
  const std::vector<Observation> all = observe(*rc::gen::container<std::vector<std::string>>(
      3, rc::gen::container<std::string>(rc::gen::element('p', 'F', ' '))));
  std::vector<const Observation *> taken;
  for (const Episode &episode : find_episodes(all)) {
    if (episode.last_pass)
      RC_ASSERT(episode.last_pass - episode.failures.front() < 0);
    taken.insert(taken.end(), episode.failures.begin(), episode.failures.end());
  }
  RC_ASSERT(std::set(taken.begin(), taken.end()).size() == taken.size());
  RC_ASSERT(std::ssize(taken) == std::ranges::count(all, Outcome::Failed, &Observation::outcome));
}

} // namespace
} // namespace culprit
