#include "server/buildbot/remote_build.h"

#include "server/pipeline/candidates.h"
#include "server/triage/configure_steps.h"
#include "server/triage/episodes.h"
#include "server/triage/placement.h"
#include "server/triage/steps.h"
#include "server/triage/track.h"
#include "storage/logs.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr int builds_searched = 200;
constexpr int red_builds_read = 20;

using StepLogs = std::map<std::string, ParsedLog>; ///< By the step's name.

/// Reads the build's steps, and parses those that failed. `setup` gets the configure steps too.
StepLogs read_steps(BuildbotClient &client, Build &build, ParseOptions options,
                    BuildSetupReader *setup = nullptr) {
  options.step_failed = true;
  build.steps = client.steps(*build.remote_id);
  StepLogs logs;
  for (Step &step : build.steps) {
    const bool failed = needs_parsing(build, step);
    const bool configures = setup && logs.empty() && is_configure_step(step.name);
    if (!failed && !configures)
      continue;
    LogParser parser(options);
    client.stream_log(step.id, [&](std::string_view text) {
      if (setup)
        setup->feed(text);
      parser.feed(text);
      step.log_bytes += std::ssize(text);
      return step.log_bytes < LogPacker::max_bytes;
    });
    if (!failed)
      continue;
    ParsedLog &log = logs[step.name] = parser.finish();
    step.sections = log.sections;
    log.failures = failures_of_step(step, std::move(log.failures));
  }
  return logs;
}

/// Whether an earlier build showed the failure of `step`, could have, or tells nothing.
Outcome outcome_in(const Build &build, const StepLogs &logs, const std::string &step,
                   const Failure &failure, int lit_runs) {
  StepRun run{.build_result = build.result, .steps_known = !build.steps.empty()};
  if (const auto same = std::ranges::find(build.steps, step, &Step::name);
      same != build.steps.end())
    run.result = same->result;
  bool same_test = false;
  if (const auto log = logs.find(step); log != logs.end()) {
    run.truncated = log->second.truncated;
    run.finished_lit_runs = log->second.finished_lit_runs;
    for (const Failure &other : log->second.failures) {
      if (other.signature == failure.signature)
        return Outcome::Failed;
      same_test = same_test || (follows_one_test(failure) && other.test == failure.test);
      run.other_trouble = run.other_trouble || is_other_trouble(other);
    }
  }
  return outcome_without_failure(run, lit_runs + (failure.test.empty() ? 1 : 0), same_test);
}

/// Keeps the builds of the first one's first-parent history, newest revision first.
void order_by_revision(std::vector<Build> &builds, const Repository &repository) {
  const auto find = [&](const std::string &hash) -> std::optional<Commit> {
    try {
      return hash.size() >= shortest_hash &&
                     hash.find_first_not_of("0123456789abcdef") == std::string::npos
                 ? std::optional(repository.commit(repository.resolve(hash)))
                 : std::nullopt;
    } catch (const GitError &) { // It is another repository's, or not fetched.
      return std::nullopt;
    }
  };
  std::multimap<std::string, Build *> by_commit;
  for (Build &build : builds) {
    place(build, {.find = find});
    build.position.reset();
    if (!build.commit.empty())
      by_commit.emplace(build.commit, &build);
  }
  const Build &asked = builds.front();
  if (asked.commit.empty())
    throw std::runtime_error(
        asked.placement == Placement::Waiting
            ? "the repository lacks the commit that the build tested; fetch it first"
            : "the build does not say which commit it tested");
  std::optional<std::string> sha = asked.commit;
  for (Position position = 0; sha && position >= -max_range && !by_commit.empty();
       --position, sha = repository.first_parent(*sha))
    while (const auto found = by_commit.extract(*sha))
      found.mapped()->position = position;
  // A pass at the very same commit leaves no range to weigh.
  std::erase_if(builds, [number = asked.number](const Build &build) {
    return build.number != number && build.position.value_or(0) == 0;
  });
  std::ranges::stable_sort(builds, std::greater(), &Build::position);
}

} // namespace

RemoteBuild read_remote_build(BuildbotClient &client, const BuildLink &address,
                              const Repository &repository, const ParseOptions &options,
                              const std::function<void(std::string)> &doing) {
  std::vector<Build> builds = client.builds_up_to(address.builder, address.number, builds_searched);
  if (builds.empty() || builds.front().number != address.number)
    throw std::runtime_error(
        fmt::format("the builder {} has no finished build {}", address.builder, address.number));
  order_by_revision(builds, repository);
  Build &asked = builds.front();
  BuildSetupReader setup;
  const StepLogs logs = read_steps(client, asked, options, &setup);
  RemoteBuild remote{.log = {.report = Report{asked.builder, asked.worker, "", asked.url}},
                     .setup = setup.finish(),
                     .revision = asked.commit};
  std::vector<std::string> steps; // One per failure.
  for (const Step &step : asked.steps)
    if (const auto log = logs.find(step.name); log != logs.end()) {
      remote.log.report->step += (steps.empty() ? "" : ", ") + step.name;
      remote.log.truncated = remote.log.truncated || log->second.truncated;
      std::ranges::copy(log->second.flaky_passes, std::back_inserter(remote.log.flaky_passes));
      std::ranges::copy(log->second.failures, std::back_inserter(remote.log.failures));
      steps.resize(remote.log.failures.size(), step.name);
    }
  remote.ranges.resize(steps.size(), {.bad = asked.commit});

  const auto is_open = [](const RangeRequest &range) { return !range.good; };
  int red = 0;
  for (auto build = builds.begin() + 1; build != builds.end() && red < red_builds_read &&
                                        std::ranges::any_of(remote.ranges, is_open);
       ++build) {
    doing(fmt::format("looking for the last pass in build {}", build->number));
    red += passed(build->result) ? 0 : 1;
    const StepLogs earlier = read_steps(client, *build, options);
    for (size_t i = 0; i < steps.size(); ++i) {
      RangeRequest &range = remote.ranges[i];
      if (!is_open(range))
        continue;
      const Outcome outcome = outcome_in(*build, earlier, steps[i], remote.log.failures[i],
                                         logs.at(steps[i]).finished_lit_runs);
      if (outcome == Outcome::Failed)
        range.bad = build->commit;
      else if (outcome == Outcome::Passed && build->commit != range.bad)
        range.good = build->commit;
    }
  }
  return remote;
}

} // namespace culprit
