// remote_build.h - One build's failures and their ranges, read straight from the Buildbot.
//
// On a builder that was already red, each failure has a range of its own.
#pragma once
#include "parsers/build_setup.h"
#include "parsers/log_parser.h"
#include "server/buildbot/client.h"
#include "server/pipeline/range.h"
#include "server/triage/search_query.h"

namespace culprit {

struct RemoteBuild {
  ParsedLog log; ///< Of all its failed steps.
  BuildSetup setup;
  std::string revision;
  /// One per failure. `good` is missing when no earlier pass was found.
  std::vector<RangeRequest> ranges;
};

/// Tells `doing` of each slow step. Throws std::runtime_error if there is no such finished build,
/// or the repository lacks its revision.
RemoteBuild read_remote_build(BuildbotClient &client, const BuildLink &address,
                              const Repository &repository, const ParseOptions &options,
                              const std::function<void(std::string)> &doing);

} // namespace culprit
