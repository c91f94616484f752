// one_shot.h - Triage of one log against one range, with no database and no other build.
#pragma once
#include "server/git/repository.h"
#include "server/triage/layout.h"
#include "storage/records/incident.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

struct RangeRequest {
  std::optional<std::string> good; ///< Nothing asks about `bad` alone.
  std::string bad;
};

struct Triage {
  ParsedLog log;
  std::vector<Verdict> verdicts; ///< One per failure.
  Verdict overall;
};

/// Reads nothing after `bad`. Throws GitError if the revisions give no range of at most `longest`
/// commits along first parents.
Triage triage_log(ParsedLog log, const Repository &repository, const RangeRequest &request,
                  const Layout &layout, Position longest);

/// The parser's object, with a `verdict` on each failure and one for the whole log.
void to_json(nlohmann::json &out, const Triage &triage);

} // namespace culprit
