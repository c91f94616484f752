#include "server/cli/serve_command.h"

#include "server/bisect/run/runners.h"
#include "server/cli/daemon_setup.h"
#include "server/cli/logging.h"
#include "server/cli/workers.h"
#include "server/github/bot.h"
#include "server/http/router.h"
#include "server/upkeep/clone.h"
#include "server/upkeep/reindex.h"
#include "server/upkeep/retention.h"
#include "storage/commits.h"
#include "storage/records/text.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

namespace culprit {
namespace {

/// Empty without a repository, or where HEAD is detached. Throws if the folder will not do.
std::string watched_branch(const Config &config) {
  if (!config.keeps_clone())
    return config.repo.empty() ? "" : Repository(config.repo).branch();
  check_clone_folder(config.followed_repo());
  return config.clone.branch;
}

/// Whether the remote has been fetched since the start, and all that it had is indexed.
bool is_current(Clone &clone, Store &store) {
  const Clone::Status status = clone.status();
  return status.last_fetch && store.read(newest_commit).value_or(Commit()).sha == status.tip;
}

void log_branch(const std::string &branch, const std::string &repo) {
  if (!branch.empty())
    spdlog::info("following the branch '{}' of {}", branch, repo);
  else if (!repo.empty())
    spdlog::warn("HEAD of {} is detached, so new commits are seen only as HEAD is moved", repo);
}

} // namespace

void run_serve(const Config &config) {
  log_for_service();
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 2); // Or each of 30 threads keeps the most that it has ever needed.
#endif
  // What can be refused is checked before the data folder is made.
  const PipelineOptions options = pipeline_options(config);
  check_runners(config);
  const std::string branch = watched_branch(config);
  const github::BotOptions bot_options{config.github, options.comments, config.layout.areas,
                                       branch};
  const std::optional<github::Credentials> credentials = load_credentials(config);
  HttpServer server(config.listen);

  Store store(config.data);
  store.read(require_whole_index);
  std::optional<Clone> clone;
  if (config.keeps_clone())
    clone.emplace(store, options.repo, config.clone);
  github::apply_settings(store, bot_options);
  Pipeline pipeline(store, options);
  const std::stop_source stopping;
  std::optional<Poller> poller;
  if (options.polled)
    poller.emplace(BuildbotClient(config.buildbot, make_http_client(stopping.get_token())), store,
                   pipeline,
                   PollerOptions{Seconds(config.poll_seconds),
                                 static_cast<Time>(config.backfill_days * seconds_per_day)});
  const auto caught_up = [&] {
    return (!poller || poller->status().last_poll) && (!clone || is_current(*clone, store)) &&
           pipeline.status().backlog.pending == 0;
  };
  std::optional<github::Bot> bot;
  if (credentials) {
    for (const std::string &warning : github_warnings(config, *credentials))
      spdlog::warn("{}", warning);
    bot.emplace(store, bot_options, *credentials, caught_up);
  }
  Bisector bisector(store, config.bisect,
                    make_runners(config, branch, store, pipeline, stopping.get_token()), caught_up);
  const char *token = std::getenv("CULPRIT_TOKEN");
  const Service service{.store = store,
                        .pipeline = pipeline,
                        .poller = poller ? &*poller : nullptr,
                        .token = std::string(trim(token ? token : "")),
                        .repo_url = config.repo_url,
                        .bot = bot ? &*bot : nullptr,
                        .clone = clone ? &*clone : nullptr};
  announce("", server);
  log_branch(branch, options.repo);

  using Stop = const std::stop_token &;
  Workers workers(stopping);
  workers.start([&](Stop stop) { pipeline.run(stop); });
  workers.start(
      [&](Stop stop) { bisector.run(stop, Seconds(std::min(config.poll_seconds, 1.0))); });
  workers.start([&](Stop stop) {
    run_retention(store, config.retention, Seconds(6 * config.poll_seconds), stop);
  });
  if (clone)
    workers.start([&](Stop stop) { clone->run(stop); });
  if (poller)
    workers.start([&](Stop stop) { poller->run(stop); });
  if (bot)
    workers.start([&](Stop stop) { bot->run(stop); });
  server.run(make_handlers(service));
  spdlog::info("stopping");
}

} // namespace culprit
