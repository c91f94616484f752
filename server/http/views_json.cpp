#include "server/http/views_json.h"

#include "server/http/ready_json.h"
#include "server/pipeline/views.h"
#include "server/triage/crowds.h"
#include "storage/builds.h"
#include "storage/comments.h"
#include "storage/failures.h"
#include "storage/findings.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

#include <fmt/compile.h>

namespace culprit {

Json marks_json(const std::vector<Mark> &marks) {
  std::string text = "["; // A page has thousands, and none holds text that needs escaping.
  for (const Mark &mark : marks)
    fmt::format_to(std::back_inserter(text),
                   FMT_COMPILE(R"({}{{"number":{},"commit":{},"finished_at":{},"outcome":"{}"}})"),
                   &mark == marks.data() ? "" : ",", mark.number,
                   mark.commit.empty() ? "null" : '"' + mark.commit + '"', mark.finished_at,
                   to_string(mark.outcome));
  return ready(text + "]");
}

Presenter::Presenter(Db &db, const Call &call)
    : db_(db), links_(db, call.service.pipeline.options().layout.areas) {}

Json Presenter::incident(const StoredIncident &stored) {
  const Incident &incident = stored.plain;
  Json out = Json::object();
  out["id"] = incident.id;
  out["state"] = to_string(incident.state);
  out["verdict"] = ready(stored.verdict);
  out["failure"] = ready(stored.failure);
  out["finding_count"] = incident.findings;
  out["builders"] = ready(stored.builders);
  out["by_builder"] = ready(stored.shares);
  out["first_seen"] = incident.first_seen;
  out["last_seen"] = incident.last_seen;
  out["revert"] = incident.revert;
  out["reland"] = incident.reland;
  out["fix"] = incident.fix;
  out["passing_builders"] = ready(stored.passing);
  out["configuration"] = or_null(incident.configuration);
  out["muted_until"] = incident.muted_until;
  if (links_.any() && !areas_of_incident(db_, incident.id).empty()) {
    auto verdict = decode<Verdict>(stored.verdict);
    links_.add(verdict, decode<Failure>(stored.failure));
    out["verdict"] = verdict;
  }
  return out;
}

std::string Presenter::verdict_text(const ListedFailure &listed, Placement placement) {
  if (listed.finding && !listed.follows && !links_.any())
    return load_verdict_json(db_, *listed.finding);
  if (listed.follows && listed.leader == leader_)
    return followers_verdict_;
  const Failure failure = load_failure(db_, listed.leader).value().failure;
  Verdict verdict = verdict_on(db_, failure, listed.finding, placement);
  if (!listed.follows) {
    links_.add(verdict, failure);
    return encode(verdict);
  }
  leader_ = listed.leader;
  return followers_verdict_ = encode(verdict_of_followers(std::move(verdict), failure));
}

void Presenter::append_failure(const ListedFailure &listed, Placement placement,
                               std::string &array) {
  array.append(array.ends_with('[') ? "" : ",")
      .append(listed.json, 0, listed.json.size() - 1)
      .append(R"(,"step":)")
      .append(dump(listed.step))
      .append(R"(,"incident":)")
      .append(dump(listed.incident))
      .append(R"(,"verdict":)")
      .append(verdict_text(listed, placement))
      .append("}");
}

Json incidents_json(Db &db, const Call &call, const std::vector<Id> &ids) {
  Presenter presenter(db, call);
  Json incidents = Json::array();
  for (const Id id : ids)
    incidents.push_back(presenter.incident(load_stored_incident(db, id).value()));
  return incidents;
}

Json builds_json(Db &db, const std::vector<Id> &ids) {
  Json builds = Json::array();
  for (const Id id : ids)
    builds.push_back(load_build(db, id));
  return builds;
}

} // namespace culprit
