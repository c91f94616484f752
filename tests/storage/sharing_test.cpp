// Writers that share a transaction, and the running totals.
#include "server/demo/temporary_folder.h"
#include "storage/result_totals.h"
#include "storage/store.h"

#include <gtest/gtest.h>

#include <random>
#include <thread>

namespace culprit {
namespace {

TEST(GroupCommit, AChangeThatThrowsIsUndoneAloneAndOnlyItsCallerHears) {
  constexpr int writers = 8, changes = 60;
  const TemporaryFolder folder;
  Store store(folder.path());
  const auto write = [&](int n) {
    bool refused = false;
    try {
      store.write([&](Db &db) {
        save_setting(db, std::to_string(n), "saved");
        if (n % 3 == 0)
          throw std::invalid_argument(std::to_string(n));
      });
    } catch (const std::invalid_argument &error) {
      refused = error.what() == std::to_string(n);
    }
    EXPECT_EQ(refused, n % 3 == 0);
    EXPECT_NE(store.read([&](Db &db) { return load_setting(db, std::to_string(n)).has_value(); }),
              refused);
  };
  std::vector<std::jthread> threads(writers);
  for (int first = 0; std::jthread &thread : threads)
    thread = std::jthread([&, first = first++] {
      for (int n = first; n < writers * changes; n += writers)
        write(n);
    });
}

TEST(ResultTotals, AgreeWithCountingWhateverTheOrder) {
  const TemporaryFolder folder;
  Store store(folder.path());
  std::mt19937 random(5);
  std::vector<Time> times(500);
  store.write([&](Db &db) {
    for (Time &time : times)
      count_result(db, "b", time = static_cast<Time>(random() % (20 * seconds_per_day)));
    count_result(db, "other", 0);
    const Periods periods{3 * seconds_per_day, seconds_per_day, 20};
    std::erase_if(times, [&](Time time) { return time < periods.start; });
    EXPECT_EQ(count_results(db, "b", periods), count_by_period(times, periods));
    EXPECT_EQ(count_results_since(db, "b", periods.start + 1), std::ssize(times));
  });
}

} // namespace
} // namespace culprit
