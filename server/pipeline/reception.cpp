#include "server/pipeline/reception.h"

#include "storage/builds.h"
#include "storage/queues.h"
#include "storage/tries.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

constexpr std::int64_t large_bytes = 1 << 20;

} // namespace

void Reception::take(Id id, const std::function<Reading()> &read) try {
  save_reading(store_, history_, read());
} catch (const StorageError &) {
  throw;
} catch (const std::exception &error) {
  history_.runs().clear(); // The logs that it was asked for may have come.
  store_.write_derived([&](Db &db) {
    const Build build = load_build(db, id);
    const std::string message =
        fmt::format("cannot read {} #{}: {}", build.builder, build.number, error.what());
    spdlog::error("{}", message);
    set_build_aside(db, id, message);
  });
}

/// A build that kills the process is the first that each later process reads, so only that one
/// needs counting.
bool Reception::is_deadly(Id id) {
  int tries = 0;
  if (!has_begun_)
    store_.write_derived([&](Db &db) { tries = count_build_try(db, id); });
  has_begun_ = tries <= most_deaths;
  return tries > most_deaths;
}

bool Reception::take_next() {
  using namespace std::chrono_literals;
  const auto take_small = [&](Id id) {
    take(id, [&] { return read_build(store_, history_.placer(), id, options_); });
  };
  const auto first_small = [&] {
    return store_.read([](Db &db) { return first_small_build(db, large_bytes); });
  };
  if (!large_reading_.valid()) {
    bool large = false;
    const std::optional<Id> next = store_.read([&](Db &db) {
      const std::optional<Id> id = next_queued_build(db);
      large = id && unparsed_bytes(db, *id) >= large_bytes;
      return id;
    });
    if (next && is_deadly(*next)) {
      take(*next, []() -> Reading {
        throw std::runtime_error(
            fmt::format("the daemon died {} times in reading it", most_deaths));
      });
      return true;
    }
    if (next && !large)
      take_small(*next);
    if (!large)
      return next.has_value();
    large_build_ = *next;
    large_reading_ = std::async(std::launch::async, read_build, std::ref(store_), history_.placer(),
                                *next, std::cref(options_));
    large_reading_.wait_for(100ms);
  }
  if (large_reading_.wait_for(0ms) == std::future_status::ready)
    take(large_build_, [&] { return large_reading_.get(); });
  else if (const std::optional<Id> small = first_small())
    take_small(*small);
  else
    large_reading_.wait_for(10ms);
  return true;
}

} // namespace culprit
