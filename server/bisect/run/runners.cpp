#include "server/bisect/run/runners.h"

#include "server/bisect/run/buildbot_runner.h"
#include "server/bisect/run/command_runner.h"
#include "server/config/url.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::string session_cookie() {
  const char *cookie = std::getenv("CULPRIT_BUILDBOT_COOKIE");
  return std::string(trim(cookie ? cookie : ""));
}

} // namespace

void check_runners(const Config &config) {
  for (const RunnerSettings &runner : config.bisect.runners) {
    if (config.repo.empty() || (runner.command.empty() && config.buildbot.empty()))
      throw std::runtime_error(fmt::format("the runner '{}' needs {}", runner.name,
                                           config.repo.empty() ? "--repo" : "--buildbot"));
    if (!runner.command.empty() || session_cookie().empty())
      continue;
    if (!has(session_cookie(), "=") || session_cookie().find_first_of("\r\n") != std::string::npos)
      throw std::runtime_error("CULPRIT_BUILDBOT_COOKIE must have the form NAME=VALUE");
    if (!config.buildbot.starts_with("https://") && !is_loopback(config.buildbot))
      throw std::runtime_error(
          "CULPRIT_BUILDBOT_COOKIE is sent only over https://, or on loopback");
  }
}

Runners make_runners(const Config &config, const std::string &branch, Store &store,
                     Pipeline &pipeline, const std::stop_token &stop) {
  constexpr std::chrono::seconds timeout(60);
  Runners runners;
  for (const RunnerSettings &runner : config.bisect.runners)
    if (runner.command.empty())
      runners[runner.name] = std::make_unique<BuildbotRunner>(
          runner,
          ForceClient(base_url(config.buildbot, "the Buildbot's URL"),
                      make_transport(stop, timeout), session_cookie()),
          store, branch, std::chrono::duration<double>(config.poll_seconds));
    else
      runners[runner.name] = std::make_unique<CommandRunner>(
          runner, store, pipeline, std::filesystem::path(config.data) / "worktrees");
  return runners;
}

} // namespace culprit
