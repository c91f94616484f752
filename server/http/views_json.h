// views_json.h - JSON that several routes share.
#pragma once
#include "server/http/call.h"
#include "server/pipeline/open_links.h"
#include "storage/failure_lists.h"
#include "storage/incidents.h"
#include "storage/records/mark.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

nlohmann::json marks_json(const std::vector<Mark> &marks);

/// Incidents and judged failures go through this on their way out, and get their open links.
class Presenter {
public:
  Presenter(Db &db, const Call &call);

  nlohmann::json incident(const StoredIncident &stored);
  /// Adds to the members of a JSON array: the parser's failure, with `step`, `incident` and
  /// `verdict`. `placement` is its build's.
  void append_failure(const ListedFailure &listed, Placement placement, std::string &array);

private:
  std::string verdict_text(const ListedFailure &listed, Placement placement);

  Db &db_;
  OpenLinks links_;
  Id leader_ = 0;
  std::string followers_verdict_; ///< For those that follow `leader_`.
};

nlohmann::json incidents_json(Db &db, const Call &call, const std::vector<Id> &ids);
/// The builds, without their failures.
nlohmann::json builds_json(Db &db, const std::vector<Id> &ids);

} // namespace culprit
