#include "server/cli/serve_command.h"

#include "server/bisect/run/runners.h"
#include "server/config/url.h"
#include "server/demo/sample_lab.h"
#include "server/demo/temporary_folder.h"
#include "server/github/bot.h"
#include "server/http/router.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>

#include <thread>

namespace culprit {
namespace {

std::string optional_url(const std::string &text, std::string_view setting) {
  return text.empty() ? "" : base_url(text, setting);
}

/// Nothing if GitHub is not configured.
std::optional<github::Credentials> load_credentials(const Config &config) {
  if (config.github.repo.empty())
    return std::nullopt;
  github::Credentials credentials(config.github);
  if (credentials.is_anonymous() && config.comments.post)
    throw std::runtime_error("posting needs credentials: CULPRIT_GITHUB_TOKEN, or 'token_file' or "
                             "'app_id' in the table [github]");
  if (credentials.is_anonymous())
    spdlog::warn("without credentials, GitHub allows only 60 requests an hour");
  if (config.comments.post && config.public_url.empty())
    spdlog::warn("without public_url, comments have no link to their incident");
  return credentials;
}

void announce(std::string_view what, const HttpServer &server) {
  fmt::print("culprit is serving {}at {}\n", what, server.url());
  std::fflush(stdout);
}

} // namespace

void run_serve(const Config &config) {
  // What can be refused is checked before the data folder is made.
  const std::string buildbot = optional_url(config.buildbot, "the Buildbot's URL");
  const std::string repo_url = optional_url(config.repo_url, "repo_url");
  PipelineOptions options{
      .repo = config.repo,
      .layout = config.layout,
      .parse = config.parse,
      .comments = {optional_url(config.public_url, "public_url"), config.comments},
      .polled = !buildbot.empty(),
      .bisect = config.bisect};
  check_runners(config);
  const std::string branch = config.repo.empty() ? "" : Repository(config.repo).branch();
  const github::BotOptions bot_options{config.github, options.comments, config.layout.areas,
                                       branch};
  const std::optional<github::Credentials> credentials = load_credentials(config);
  HttpServer server(config.listen);

  Store store(config.data);
  github::apply_settings(store, bot_options);
  Pipeline pipeline(store, std::move(options));
  std::stop_source polling;
  std::optional<Poller> poller;
  if (!buildbot.empty())
    poller.emplace(BuildbotClient(buildbot, make_http_client(polling.get_token())), store, pipeline,
                   PollerOptions{Seconds(config.poll_seconds),
                                 static_cast<Time>(config.backfill_days * seconds_per_day)});
  const auto caught_up = [&] {
    return (!poller || poller->status().last_poll) && pipeline.status().backlog.pending == 0;
  };
  std::optional<github::Bot> bot;
  if (credentials)
    bot.emplace(store, bot_options, *credentials, caught_up);
  Bisector bisector(store, config.bisect,
                    make_runners(config, branch, store, pipeline, polling.get_token()), caught_up);
  const char *token = std::getenv("CULPRIT_TOKEN");
  const Service service{
      store,    pipeline, poller ? &*poller : nullptr, std::string(trim(token ? token : "")),
      repo_url, false,    bot ? &*bot : nullptr};
  announce("", server);
  if (!branch.empty())
    spdlog::info("following the branch '{}' of {}", branch, config.repo);
  else if (!config.repo.empty())
    spdlog::warn("HEAD of {} is detached, so new commits are seen only as HEAD is moved",
                 config.repo);

  const std::jthread triage([&](const std::stop_token &stop) { pipeline.run(stop); });
  const std::jthread polls([&](const std::stop_token &stop) {
    const std::stop_callback end_requests(stop, [&] { polling.request_stop(); });
    if (poller)
      poller->run(stop);
  });
  const std::jthread posts([&](const std::stop_token &stop) {
    if (bot)
      bot->run(stop);
  });
  const std::jthread probes([&](const std::stop_token &stop) {
    const std::stop_callback end_requests(stop, [&] { polling.request_stop(); });
    bisector.run(stop, Seconds(std::min(config.poll_seconds, 1.0)));
  });
  server.run(make_handlers(service));
}

void run_demo(const std::string &listen) {
  const TemporaryFolder folder;
  const std::string repo = folder.path() / "sample.git";
  RepositoryWriter repository(repo);
  Store store(folder.path());
  const Config defaults = default_config();
  Pipeline pipeline(
      store, {.repo = repo, .layout = defaults.layout, .comments = {.policy = defaults.comments}});
  spdlog::set_level(spdlog::level::warn); // The sample's past is no news.
  play_sample_lab(repository, std::time(nullptr), [&](const Build &build) {
    pipeline.accept(build);
    pipeline.drain();
  });

  HttpServer server(listen);
  const Service service{.store = store, .pipeline = pipeline, .sample = true};
  announce("a sample lab ", server);
  server.run(make_handlers(service));
}

} // namespace culprit
