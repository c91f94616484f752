#include "server/cli/serve_command.h"

#include "server/config/url.h"
#include "server/demo/sample_lab.h"
#include "server/demo/temporary_folder.h"
#include "server/http/router.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>

#include <thread>

namespace culprit {
namespace {

std::string optional_url(const std::string &text, std::string_view setting) {
  return text.empty() ? "" : base_url(text, setting);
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
  PipelineOptions options{.repo = config.repo,
                          .layout = config.layout,
                          .parse = config.parse,
                          .comments = {optional_url(config.public_url, "public_url")},
                          .polled = !buildbot.empty()};
  const std::string branch = config.repo.empty() ? "" : Repository(config.repo).branch();
  HttpServer server(config.listen);

  Store store(config.data);
  Pipeline pipeline(store, std::move(options));
  std::stop_source polling;
  std::optional<Poller> poller;
  if (!buildbot.empty())
    poller.emplace(BuildbotClient(buildbot, make_http_client(polling.get_token())), store, pipeline,
                   PollerOptions{Seconds(config.poll_seconds),
                                 static_cast<Time>(config.backfill_days * seconds_per_day)});
  const char *token = std::getenv("CULPRIT_TOKEN");
  const Service service{store, pipeline, poller ? &*poller : nullptr,
                        std::string(trim(token ? token : "")), repo_url};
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
  server.run(make_handlers(service));
}

void run_demo(const std::string &listen) {
  const TemporaryFolder folder;
  const std::string repo = folder.path() / "sample.git";
  RepositoryWriter repository(repo);
  Store store(folder.path());
  Pipeline pipeline(store, {.repo = repo, .layout = default_config().layout});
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
