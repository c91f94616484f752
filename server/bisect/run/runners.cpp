#include "server/bisect/run/runners.h"

#include "server/bisect/run/buildbot_runner.h"
#include "server/bisect/run/command_runner.h"
#include "server/config/url.h"
#include "storage/records/text.h"

#include <fmt/core.h>
#include <unistd.h>

namespace culprit {
namespace {

std::string session_cookie() {
  const char *cookie = std::getenv("CULPRIT_BUILDBOT_COOKIE");
  return std::string(trim(cookie ? cookie : ""));
}

ForceClient force_client(const Config &config, const std::stop_token &stop) {
  constexpr std::chrono::seconds timeout(60);
  return {base_url(config.buildbot, "the Buildbot's URL"), make_transport(stop, timeout),
          session_cookie()};
}

/// One with a relative path is in the worktree, which is not there yet.
bool may_run(const std::string &program) {
  const auto runs = [](const std::string &path) { return access(path.c_str(), X_OK) == 0; };
  if (has(program, "/"))
    return !program.starts_with('/') || runs(program);
  const char *path = std::getenv("PATH");
  return std::ranges::any_of(split(path ? path : "", ":"), [&](std::string_view folder) {
    return runs(fmt::format("{}/{}", folder, program));
  });
}

} // namespace

void try_runners(const Config &config) {
  for (const RunnerSettings &runner : config.bisect.runners)
    try {
      if (runner.command.empty())
        force_client(config, {}).find_forceable(runner.scheduler, runner.builder);
      else if (!may_run(runner.command.front()))
        throw std::runtime_error(
            fmt::format("there is no program '{}' that this user may run", runner.command.front()));
    } catch (const std::exception &error) {
      throw std::runtime_error(fmt::format("the runner '{}' cannot work{}: {}", runner.name,
                                           runner.command.empty() ? " with this Buildbot" : "",
                                           error.what()));
    }
}

void check_runners(const Config &config) {
  const bool lacks_repo = config.followed_repo().empty();
  for (const RunnerSettings &runner : config.bisect.runners) {
    if (lacks_repo || (runner.command.empty() && config.buildbot.empty()))
      throw std::runtime_error(fmt::format("the runner '{}' needs {}", runner.name,
                                           lacks_repo ? "--repo" : "--buildbot"));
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
  Runners runners;
  for (const RunnerSettings &runner : config.bisect.runners)
    if (runner.command.empty())
      runners[runner.name] =
          std::make_unique<BuildbotRunner>(runner, force_client(config, stop), store, branch,
                                           std::chrono::duration<double>(config.poll_seconds));
    else
      runners[runner.name] = std::make_unique<CommandRunner>(
          runner, store, pipeline, std::filesystem::path(config.data) / "worktrees");
  return runners;
}

} // namespace culprit
