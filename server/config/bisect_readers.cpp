#include "server/config/bisect_readers.h"

#include <re2/re2.h>

#include <filesystem>

namespace culprit::config {
namespace {

Reader runner_table(RunnerSettings &runner, const std::string &path) {
  return [&](const toml::node &node) {
    read_table(node, {{"for", texts(runner.stands_in_for)},
                      {"builder", text(runner.builder)},
                      {"scheduler", text(runner.scheduler)},
                      {"reason", text(runner.reason)},
                      {"command", texts(runner.command)},
                      {"parallel", whole_number(runner.parallel, 1, 32)},
                      {"timeout_minutes", number(runner.timeout_minutes, 0.001, 7 * 24 * 60)},
                      {"deterministic", flag(runner.deterministic)}});
    if (!RE2::FullMatch(runner.name, R"([\w-]+)"))
      reject(node.source(), "a runner's name may hold only letters, digits, '_' and '-'");
    if (runner.stands_in_for.empty())
      reject(node.source(), "a runner needs 'for', the builders whose failures it can show");
    if (runner.command.empty() == runner.builder.empty() ||
        runner.builder.empty() != runner.scheduler.empty())
      reject(node.source(), "a runner needs either 'builder' and 'scheduler', or 'command'");
    // Otherwise the path would start in the worktree, and each commit would bring its own program.
    if (!runner.command.empty())
      if (const std::filesystem::path program = runner.command.front(); program.has_parent_path())
        runner.command.front() = std::filesystem::absolute(path).parent_path() / program;
  };
}

} // namespace

Reader bisect_table(BisectSettings &settings, const std::string &path) {
  return [&](const toml::node &node) {
    const auto runner = [&](RunnerSettings &one) { return runner_table(one, path); };
    read_table(node, {{"automatic", flag(settings.automatic)},
                      {"wait_minutes", number(settings.wait_minutes, 0, 24 * 60)},
                      {"daily_probes", whole_number(settings.daily_probes, 0, 100'000)},
                      {"probes_per_incident", whole_number(settings.probes_per_incident, 1, 1000)},
                      {"runners", named(settings.runners, runner)}});
  };
}

} // namespace culprit::config
