#include "server/cli/demo_command.h"

#include "server/cli/daemon_setup.h"
#include "server/demo/sample_lab.h"
#include "server/demo/temporary_folder.h"
#include "server/http/router.h"

#include <spdlog/spdlog.h>

namespace culprit {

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
