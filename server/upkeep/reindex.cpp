#include "server/upkeep/reindex.h"

#include "server/buildbot/poller.h"
#include "server/pipeline/intake.h"
#include "server/pipeline/refreshing.h"
#include "server/upkeep/reparse.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/findings.h"
#include "storage/incidents.h"
#include "storage/reindexing.h"

#include <spdlog/spdlog.h>

#include <thread>

namespace culprit {
namespace {

/// Both are empty unless a reindex is under way.
constexpr std::string_view cursor_setting = "reindexed through build";
constexpr std::string_view known_setting = "last incident before the reindex";

std::optional<Id> load_id(Db &db, std::string_view setting) {
  const std::string text = load_setting(db, setting).value_or("");
  return text.empty() ? std::nullopt : std::optional(std::stoll(text));
}

void reparse_all(Store &store, const PipelineOptions &options, ReindexProgress &progress,
                 const std::function<void(const ReindexProgress &)> &report) {
  History history(store, options.repo, options.layout);
  if (history.repository() && history.repository()->tip().empty() && store.read(newest_commit))
    throw std::runtime_error(
        "the repository has no commit yet; let 'culprit serve' clone it first");
  history.sync();
  Id cursor = 0;
  store.write([&](Db &db) {
    progress.resumed = load_id(db, cursor_setting).has_value();
    if (!progress.resumed) {
      save_setting(db, cursor_setting, "0");
      save_setting(db, known_setting, std::to_string(newest_incident_id(db)));
    }
    cursor = load_id(db, cursor_setting).value();
    progress.builds = count_logged_builds_after(db, cursor);
  });
  constexpr int batch = 20;
  for (;;) {
    report(progress);
    const auto builds = store.read([&](Db &db) { return logged_builds_after(db, cursor, batch); });
    if (builds.empty())
      return;
    for (const Id id : builds) {
      try {
        const Reparsed result = reparse(store, history, id, options.parse);
        progress.changed += result.changed ? 1 : 0;
        progress.held_back += result.held_back ? 1 : 0;
      } catch (const StorageError &) {
        throw;
      } catch (const std::exception &error) {
        const Build build = store.read([&](Db &db) { return load_build(db, id); });
        spdlog::error("cannot read {} #{}, which keeps its failures: {}", build.builder,
                      build.number, error.what());
      }
      ++progress.done;
    }
    cursor = builds.back();
    store.write([&](Db &db) { save_setting(db, cursor_setting, std::to_string(cursor)); });
  }
}

/// What is left undone would fall to the daemon, which comments.
void drain(Pipeline &pipeline) {
  pipeline.drain();
  if (const std::string error = pipeline.status().error; !error.empty())
    throw std::runtime_error(error + "; mend that, and run this again");
}

void judge_all(Store &store, Pipeline &pipeline, const std::string &buildbot) {
  drain(pipeline);
  if (buildbot.empty())
    return;
  Poller poller(BuildbotClient(buildbot, make_http_client({})), store, pipeline, {});
  while (store.read(has_blocked_tracks)) {
    try {
      poller.serve_log_requests(std::time(nullptr));
    } catch (const FetchError &error) {
      throw std::runtime_error(fmt::format(
          "the new verdicts need logs from the Buildbot at {}: {}; run this again later",
          poller.status().url, error.what()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    drain(pipeline);
  }
}

/// The heir was made just now, and nobody has seen it. So the old incident takes its place.
void take_over(Db &db, Id old, Incident heir, const Layout &layout) {
  for (Finding &finding : findings_of_incident(db, heir.id)) {
    finding.incident = old;
    save_finding(db, finding, load_verdict(db, finding.id));
  }
  delete_timeline(db, heir.id);
  merge_incident(db, heir.id, old);
  set_incident_key(db, old, heir.key);
  heir.id = old;
  save_incident(db, heir, {});
  add_event(
      db, old,
      {lab_time(db), EventKind::Judged, "Its logs were parsed again. " + heir.verdict.reason});
  refresh_incident(db, old, layout);
}

void keep_incident_ids(Db &db, const Layout &layout) {
  const Id last_known = load_id(db, known_setting).value();
  for (const auto &[emptied, heir_id] : emptied_incidents(db)) {
    const Incident heir = follow_incident(db, heir_id).value();
    if (heir.id > last_known) {
      take_over(db, emptied, heir, layout);
      continue;
    }
    merge_incident(db, emptied, heir.id);
    add_event(
        db, heir.id,
        {lab_time(db), EventKind::Merged,
         fmt::format("Incident {} was parsed again, and was merged into this one.", emptied)});
    refresh_incident(db, heir.id, layout);
  }
  delete_former_failures(db);
}

} // namespace

ReindexProgress reindex(Store &store, PipelineOptions options, const std::string &buildbot,
                        const std::function<void(const ReindexProgress &)> &report) {
  ReindexProgress progress;
  reparse_all(store, options, progress, report);
  progress.judging = true;
  report(progress);

  options.comments.policy.post = false; // A comment that is made now is only ever recorded.
  Pipeline pipeline(store, std::move(options));
  pipeline.hold_comments();
  judge_all(store, pipeline, buildbot);
  store.write([&](Db &db) { keep_incident_ids(db, pipeline.options().layout); });
  pipeline.release_comments();
  drain(pipeline);
  store.write([](Db &db) {
    save_setting(db, cursor_setting, "");
    save_setting(db, known_setting, "");
  });
  return progress;
}

void require_whole_index(Db &db) {
  if (load_id(db, cursor_setting))
    throw std::runtime_error("a reindex of the data folder is unfinished; run 'culprit reindex' "
                             "again, and it goes on where it was");
}

} // namespace culprit
