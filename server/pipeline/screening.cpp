#include "server/pipeline/screening.h"

#include "storage/tries.h"

#include <spdlog/spdlog.h>

namespace culprit {

void screen_tracks(Store &store, Workbench &bench, RunCache &runs, const std::stop_token &stop) {
  for (const QueuedTrack &queued : store.read([](Db &db) { return ready_tracks(db, no_end); })) {
    if (stop.stop_requested())
      return;
    bool deadly = false;
    store.write_derived([&](Db &db) {
      deadly = count_track_try(db, queued.track) > most_deaths;
      if (!deadly)
        return;
      const std::string message = fmt::format("cannot judge {}: the daemon died {} times in trying",
                                              queued.track, most_deaths);
      spdlog::error("{}", message);
      set_track_aside(db, queued.track, message);
    });
    if (deadly)
      continue;
    store.read([&](Db &db) { judge_tracks(db, bench, runs, {queued}); });
    store.write_derived([&](Db &db) { forget_track_tries(db, queued.track); });
  }
}

} // namespace culprit
