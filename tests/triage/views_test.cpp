// The pure parts of the dashboard's views: the grid, the periods of a plot and the search box.
#include "server/triage/grid.h"
#include "server/triage/search_query.h"
#include "server/triage/series.h"

#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::ElementsAre;

GridColumn failing(const char *name, std::optional<Position> after, Position through, Time joined) {
  return {name, true, after, through, joined};
}

std::vector<std::string> describe(const std::vector<GridColumn> &columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const GridColumn &column : columns)
    names.push_back(column.builder + (column.left ? " " + std::to_string(*column.left) : ""));
  return names;
}

TEST(Grid, KeepsTheBuildersThatNarrowedTheRange) {
  const std::vector<GridColumn> columns = {{"green"},
                                           failing("last", 18, 40, 4),
                                           failing("wider", 5, 50, 2),
                                           failing("first", 10, 30, 1),
                                           failing("sooner", 10, 20, 3)};
  EXPECT_THAT(describe(arrange_columns(columns, 9)),
              ElementsAre("first 20", "wider 20", "sooner 10", "last 2", "green"));
  EXPECT_THAT(describe(arrange_columns(columns, 4)),
              ElementsAre("first 20", "sooner 10", "last 2", "green"));
}

TEST(Grid, CountsNothingWithoutAStartOrAnOverlap) {
  EXPECT_THAT(describe(arrange_columns({failing("new", std::nullopt, 30, 1),
                                        failing("old", 10, 40, 2), failing("apart", 35, 45, 3)},
                                       9)),
              ElementsAre("new", "old 20", "apart"));
}

TEST(Grid, ShowsLandmarksAndTheEndOfALongRange) {
  EXPECT_THAT(choose_rows(10, 12, 13, {6, 1}), ElementsAre(13, 12, 11, 10, 9, 8, 7, 6, 1));
  EXPECT_THAT(choose_rows(-19, 1, 1, {}), ElementsAre(1, 0));
  const std::vector<Position> rows = choose_rows(0, 5000, 9000, {77});
  EXPECT_EQ(rows.size(), 64U);
  EXPECT_THAT(rows, testing::IsSupersetOf({5002, 4941, 77, 0}));
}

TEST(Series, SumsBuildsIntoRoundPeriods) {
  const Time now = 100 * seconds_per_day + 3600;
  const Periods periods = periods_until(now, 1);
  EXPECT_EQ(periods.end(), now + 3600);
  const std::vector<HealthPeriod> series = health_series({{periods.start - 1, true},
                                                          {periods.start, true},
                                                          {now, false, false, false, 10},
                                                          {now, true, true, false, 900},
                                                          {now, false, false, false, 20},
                                                          {periods.end(), true}},
                                                         periods);
  ASSERT_EQ(series.size(), 24U);
  EXPECT_EQ(series.front().failed_builds, 1);
  EXPECT_EQ(series.front().lag_seconds, std::nullopt);
  EXPECT_EQ(series.back().builds, 3);
  EXPECT_EQ(series.back().flaky_builds, 1);
  EXPECT_EQ(series.back().lag_seconds, 20);
}

TEST(SearchQuery, KeepsEveryReading) {
  const std::pair<const char *, SearchQuery> cases[] = {
      {"1234567", {.hash = "1234567", .pr = 1234567, .text = "1234567"}},
      {"99999999999", {.hash = "99999999999", .text = "99999999999"}},
      {"https://github.com/o/r/pull/7/commits/abcdef0", {.hash = "abcdef0"}},
      {"https://github.com/o/r/pull/7#issuecomment-9", {.pr = 7}},
      {"https://Lab.example/bb/#/builders/16/builds/8?x",
       {.build = BuildLink{"lab.example/bb", "16", 8}}},
      {"a.cpp(3,1): fatal error: no 'b.h'\n  more", {.text = "no 'b.h'"}},
      {"TIMEOUT: Clang :: a b.c (1 of 2)", {.text = "Clang :: a b.c"}},
      {" \n", {}},
  };
  for (const auto &[typed, want] : cases)
    EXPECT_TRUE(read_search_query(typed) == want) << typed;
}

} // namespace
} // namespace culprit
