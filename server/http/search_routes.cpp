// The routes behind the search box and the paste box.
#include "server/http/fields.h"
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/triage/search_query.h"
#include "server/triage/track.h"
#include "storage/commits.h"
#include "storage/incident_lists.h"
#include "storage/logs.h"
#include "storage/pulls.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"
#include "storage/search.h"

#include <boost/url/parse_path.hpp>

namespace culprit {
namespace {

constexpr int most = 20; ///< Of each sort.

/// Two Buildbots give out the same ids, so the site has to match too, unless the builder is named.
Json build_at(Db &db, const std::optional<BuildLink> &address) {
  if (!address)
    return nullptr;
  const auto segments = boost::urls::parse_path(address->builder);
  const std::string name = segments && !segments->empty() ? segments->front().decode() : "";
  for (const NumberedBuild &build : builds_numbered(db, address->number))
    if (const std::optional<BuildLink> own = read_build_link(build.url);
        own == address || (build.builder == name && (!own || own->site == address->site)))
      return {{"builder", build.builder}, {"number", build.number}};
  return nullptr;
}

Json pull_numbered(Db &db, std::optional<int> number) {
  if (!number)
    return nullptr;
  if (const std::optional<OpenPull> open = find_open_pull(db, *number))
    return {{"pr", *number}, {"title", open->title}};
  if (const std::optional<Commit> merged = find_commit_of_pr(db, *number))
    return {{"pr", *number}, {"title", merged->title}};
  return nullptr;
}

std::string_view reading_of(const SearchQuery &query) {
  if (query.build)
    return "build";
  if (query.pr)
    return "pull";
  return query.hash.empty() ? "text" : "commit";
}

} // namespace

Response get_search(const Call &call) {
  const SearchQuery query = read_search_query(call.required_search());
  return call.service.store.read([&](Db &db) {
    Json reply = {{"read_as", reading_of(query)},
                  {"text", or_null(query.text)},
                  {"commit", find_commit(db, query.hash)},
                  {"pull", pull_numbered(db, query.pr)},
                  {"build", build_at(db, query.build)}};
    for (const char *list : {"incidents", "commits", "builders", "areas"})
      reply[list] = Json::array();
    if (query.text.empty())
      return json_response(reply);
    reply["incidents"] =
        incidents_json(db, call, list_incident_ids(db, {.limit = most, .text = query.text}));
    reply["commits"] = commits_mentioning(db, query.text, most);
    reply["builders"] = builders_named_like(db, query.text, most);
    for (const Area &area : call.service.pipeline.options().layout.areas)
      if (has(lowercase(area.name), lowercase(query.text)))
        reply["areas"].push_back(area.name);
    return json_response(reply);
  });
}

Response post_parse(const Call &call) {
  const Json body = call.json_body();
  const ParsedLog log =
      parse_posted_log(call, Fields(body).required_text("log", LogPacker::max_bytes));
  return call.service.store.read([&](Db &db) {
    const Report report = log.report.value_or(Report());
    std::vector<Id> ids;
    for (const Failure &failure : log.failures)
      if (std::ssize(ids) < most)
        for (const Id id : incidents_of_track(db, track_of(failure, report.worker, report.step), 3))
          add_once(ids, id);
    Json reply = log;
    reply["build"] = build_at(db, read_build_link(report.url));
    reply["pull"] = pull_numbered(db, report.pr);
    reply["incidents"] = incidents_json(db, call, ids);
    return json_response(reply);
  });
}

} // namespace culprit
