// one_shot.h - Triage of one log against one range, with no database and no other build.
#pragma once
#include "server/pipeline/range.h"
#include "server/triage/clues.h"
#include "storage/records/incident.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

struct Triage {
  ParsedLog log;
  std::vector<Verdict> verdicts; ///< One per failure.
  Verdict overall;
};

/// One per failure. A log that shows none gets one that stands for its text.
std::vector<Clues> clues_of(const ParsedLog &log, const Layout &layout);

/// Reads nothing after `bad`. Throws as load_range() does.
Triage triage_log(ParsedLog log, const Repository &repository, const RangeRequest &request,
                  const Layout &layout, Position longest);

/// The parser's object, with a `verdict` on each failure and one for the whole log.
void to_json(nlohmann::json &out, const Triage &triage);

} // namespace culprit
