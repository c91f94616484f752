#include "server/bisect/run/command_runner.h"

#include "server/bisect/reading.h"
#include "storage/bisections.h"
#include "storage/builds.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/logs.h"

#include <fmt/core.h>

#include <fstream>

namespace culprit {
namespace {

void pack_file(Step &step, const std::filesystem::path &path) {
  LogPacker packer(step);
  std::ifstream in(path, std::ios::binary);
  std::vector<char> block(size_t{64} << 10);
  while (!step.truncated && in.read(block.data(), std::ssize(block)).gcount() > 0)
    packer.append({block.data(), static_cast<size_t>(in.gcount())});
  packer.finish();
}

/// Gives `build`, which has one step, its results and its log.
std::optional<Build> run_probe(Build build, Worktree &worktree, const Launch &launch,
                               const std::stop_token &stop) {
  build.started_at = std::time(nullptr);
  if (!worktree.check_out(build.revision, stop))
    return std::nullopt;
  if (!worktree.missing().empty())
    throw std::runtime_error("the clone lacks files of " + short_sha(build.revision));
  const Ending ending = run_process(launch, stop);
  if (ending.kind == Ending::Kind::Stopped)
    return std::nullopt;
  const bool exited = ending.kind == Ending::Kind::Exited;
  if (exited && ending.status >= first_abort_status)
    throw std::runtime_error(fmt::format("it ended with status {} on {}, and 128 or more aborts",
                                         ending.status, short_sha(build.revision)));
  const ProbeResult result = exited ? result_of_status(ending.status) : ProbeResult::Skip;
  Step &step = build.steps.front();
  build.result = step.result = result == ProbeResult::Good  ? Result::Success
                               : result == ProbeResult::Bad ? Result::Failure
                                                            : Result::Skipped;
  build.finished_at = std::time(nullptr);
  pack_file(step, launch.output);
  return build;
}

} // namespace

CommandRunner::CommandRunner(RunnerSettings settings, Store &store, Pipeline &pipeline,
                             const std::filesystem::path &folder)
    : settings_(std::move(settings)), store_(store), pipeline_(pipeline) {
  for (int place = 1; place <= settings_.parallel; ++place)
    slots_.push_back(
        {{pipeline.options().repo, folder / fmt::format("{}-{}", settings_.name, place)}});
}

void CommandRunner::start(Slot &slot, const ProbeOrder &order) {
  const Probe &probe = order.probe;
  const auto [builder_name, stored] = store_.read([&](Db &db) {
    const std::optional<Id> finding = finding_of(db, order.bisection);
    return std::pair(load_build(db, order.bisection.build).builder,
                     finding ? load_failure(db, load_finding(db, *finding).first_failure)
                             : std::nullopt);
  });
  if (!stored)
    throw std::runtime_error("the failure is being read again");
  const Failure &failure = stored->failure;
  const std::filesystem::path &folder = slot.worktree.folder();
  Launch launch{settings_.command,
                folder,
                folder.string() + ".log",
                {"CULPRIT_COMMIT=" + probe.commit, "CULPRIT_BUILDER=" + builder_name,
                 "CULPRIT_STEP=" + stored->step, "CULPRIT_TEST=" + failure.test,
                 "CULPRIT_TARGET=" + failure.target},
                std::chrono::duration<double>(settings_.timeout_minutes * 60)};
  // A failure that names nothing is told from others by its step, so the step keeps its name.
  Build build{.builder = probe.builder,
              .number = probe.id,
              .worker = folder.filename(),
              .revision = probe.commit,
              .steps = {{.name = stored->step}},
              .placement = Placement::Probe};
  std::packaged_task task(
      [&slot, build = std::move(build), launch = std::move(launch)](const std::stop_token &stop) {
        return run_probe(build, slot.worktree, launch, stop);
      });
  slot.probe = probe.id;
  slot.build = task.get_future();
  slot.thread =
      std::jthread([task = std::move(task)](const std::stop_token &stop) mutable { task(stop); });
}

Probe CommandRunner::advance(ProbeOrder order, Time /*now*/) {
  Probe &probe = order.probe;
  const bool cancelling = probe.state == ProbeState::Cancelling;
  auto slot = std::ranges::find_if(
      slots_, [&](const Slot &other) { return other.build.valid() && other.probe == probe.id; });
  if (slot == slots_.end()) {
    slot = std::ranges::find_if(slots_, [](const Slot &other) { return !other.build.valid(); });
    if (store_.read([&](Db &db) { return find_build(db, probe.builder, probe.id); })) {
      probe.state = ProbeState::Built;
    } else if (cancelling) {
      probe.state = ProbeState::Cancelled;
      return probe;
    } else if (slot != slots_.end()) {
      start(*slot, order);
      probe.state = ProbeState::Running;
    } else {
      return probe;
    }
    probe.number = probe.id;
    return probe;
  }
  if (cancelling)
    slot->thread.request_stop();
  if (slot->build.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return probe;
  std::optional<Build> build;
  try {
    build = slot->build.get();
  } catch (const std::exception &error) {
    throw RunnerRefusal(fmt::format("The command cannot go on: {}.", error.what()));
  }
  if (build)
    pipeline_.accept(*build);
  probe.state = build ? ProbeState::Built : ProbeState::Cancelled;
  return probe;
}

} // namespace culprit
