#include "server/cli/reindex_command.h"

#include "server/cli/daemon_setup.h"
#include "server/cli/progress.h"
#include "server/cli/terminal.h"
#include "server/upkeep/reindex.h"
#include "storage/backup.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

ReindexProgress reindex_with_progress(Store &store, const Config &config) {
  using Clock = std::chrono::steady_clock;
  Progress line("reading the repository");
  Clock::time_point next_report;
  return reindex(store, pipeline_options(config), config.buildbot, [&](const ReindexProgress &now) {
    const std::string task =
        now.judging ? fmt::format("judging the changes of {}", count_of(now.changed, "build"))
                    : fmt::format("parsed {} of {}{}", now.done, count_of(now.builds, "build"),
                                  now.resumed ? " that were left" : "");
    line.start(task);
    if (!is_interactive(stderr) && (now.judging || Clock::now() >= next_report)) {
      spdlog::info("{}", task);
      next_report = Clock::now() + std::chrono::seconds(10);
    }
  });
}

} // namespace

void run_reindex(const Config &config) {
  existing_database(config.data);
  if (is_folder_in_use(config.data))
    throw std::runtime_error(fmt::format("a culprit is using '{}'; stop it first", config.data));
  Store store(config.data);
  const ReindexProgress result = reindex_with_progress(store, config);
  fmt::print("parsed the logs of {} again, and {} changed\n", count_of(result.done, "build"),
             result.changed);
  if (result.held_back > 0)
    fmt::print("left {} as before, since other logs of the same break have expired\n",
               count_of(result.held_back, "build"));
}

} // namespace culprit
