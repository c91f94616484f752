#include "server/cli/triage_command.h"

#include "server/buildbot/remote_build.h"
#include "server/cli/log_input.h"
#include "server/cli/print_triage.h"
#include "server/cli/progress.h"
#include "server/config/url.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/one_shot_remedies.h"
#include "server/triage/judge.h"
#include "storage/records/json.h"

#include <fmt/core.h>

namespace culprit {
namespace {

void print(const Triage &triage, bool json) {
  fmt::print("{}", json ? dump(triage) + "\n" : describe(triage, Terminal(stdout)));
}

/// Ids belong to one master, and no other host is to be contacted.
BuildLink build_of(const std::string &url, const std::string &base) {
  const std::optional<BuildLink> link = read_build_link(url);
  if (!link)
    throw std::runtime_error(
        "the address is not a build's, which ends like /#/builders/134/builds/6608");
  const std::string own = without_credentials(base);
  if (link->site != read_build_link(own + "/#/builders/1/builds/1").value_or(BuildLink()).site)
    throw std::runtime_error(
        fmt::format("the build is on another Buildbot; the configured Buildbot is {}", own));
  return *link;
}

/// Failures that began in the same range are judged together.
Triage triage_by_range(RemoteBuild remote, const Repository &repository, const Config &config) {
  Triage triage{std::move(remote.log)};
  const std::vector<Failure> &failures = triage.log.failures;
  triage.verdicts.resize(failures.size());
  std::map<std::pair<std::string, std::string>, std::vector<size_t>> groups;
  for (size_t i = 0; i < failures.size(); ++i)
    if (const RangeRequest &range = remote.ranges[i]; range.good)
      groups[{*range.good, range.bad}].push_back(i);
    else
      triage.verdicts[i] = judge_without_history(
          failures[i], "None of the builder's recent builds could have shown it and did not. Give "
                       "the range with --good and --bad.");
  for (const auto &[range, members] : groups) {
    ParsedLog part{.report = triage.log.report};
    for (const size_t i : members)
      part.failures.push_back(failures[i]);
    Triage judged = triage_log(std::move(part), repository, {range.first, range.second},
                               config.layout, max_range);
    for (size_t i = 0; i < members.size(); ++i)
      triage.verdicts[members[i]] = std::move(judged.verdicts[i]);
  }
  triage.overall = overall_verdict(triage.verdicts);
  return triage;
}

Triage triage_build(const std::string &url, const std::optional<RangeRequest> &range,
                    const Config &config) {
  const std::string base = base_url(config.buildbot, "the Buildbot's URL");
  const BuildLink address = build_of(url, base);
  const Repository repository(config.repo);
  BuildbotClient client(base, make_http_client({}));
  Progress progress("reading the build's logs");
  RemoteBuild remote;
  try {
    remote = read_remote_build(client, address, repository, config.parse,
                               [&](std::string task) { progress.start(std::move(task)); });
  } catch (const FetchError &error) {
    throw std::runtime_error(
        fmt::format("cannot read the Buildbot at {}: {}", client.url(), error.what()));
  }
  progress.start("weighing the commits");
  const BuildSetup setup = std::move(remote.setup);
  const std::string bad = range ? range->bad : remote.revision;
  Triage triage =
      range ? triage_log(std::move(remote.log), repository, *range, config.layout, max_range)
            : triage_by_range(std::move(remote), repository, config);
  add_remedies(triage, setup, repository, config.repo, bad);
  return triage;
}

Triage triage_file(const std::string &file, const RangeRequest &range, const Config &config) {
  const Repository repository(config.repo);
  BuildSetupReader setup;
  ParsedLog log = parse_file(file, config.parse, &setup);
  const Progress progress("weighing the commits");
  Triage triage = triage_log(std::move(log), repository, range, config.layout, max_range);
  add_remedies(triage, setup.finish(), repository, config.repo, range.bad);
  return triage;
}

} // namespace

void run_triage(const std::string &file, const RangeRequest &range, bool json,
                const Config &config) {
  print(triage_file(file, range, config), json);
}

void run_triage_of_build(const std::string &url, const std::optional<RangeRequest> &range,
                         bool json, const Config &config) {
  print(triage_build(url, range, config), json);
}

} // namespace culprit
