// The routes that describe the daemon itself.
#include "server/http/routes.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/health.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

Json parameter(std::string_view name, std::string_view place) {
  return {{"name", name},
          {"in", place},
          {"required", place == "path"},
          {"schema", {{"type", "string"}}}};
}

Json operation(const Route &route) {
  Json parameters = Json::array();
  for (const std::string_view part : split(route.path, "/"))
    if (part.starts_with('{'))
      parameters.push_back(parameter(part.substr(1, part.size() - 2), "path"));
  for (const std::string_view name : route.query)
    parameters.push_back(parameter(name, "query"));
  Json described = {{"summary", route.summary}, {"parameters", std::move(parameters)}};
  described["responses"]["2XX"]["description"] = route.summary;
  described["responses"]["default"]["description"] = "An RFC 9457 problem document";
  described["responses"]["default"]["content"]["application/problem+json"] = Json::object();
  if (route.body_limit > 0)
    described["requestBody"]["content"]["application/json"]["schema"]["type"] = "object";
  if (route.access == Access::Token)
    described["security"][0]["token"] = Json::array();
  return described;
}

} // namespace

Response get_status(const Call &call) {
  const Service &service = call.service;
  // The poller is asked first: once it has finished, its builds count as pending.
  Json buildbot;
  if (service.poller) {
    const Poller::Status poller = service.poller->status();
    buildbot = {{"url", poller.url},
                {"backfilling", poller.backfilling},
                {"last_poll", poller.last_poll},
                {"error", or_null(poller.error)}};
  }
  const Pipeline::Status work = service.pipeline.status();
  return json_response({{"version", CULPRIT_VERSION},
                        {"sample", service.sample},
                        {"pending", work.backlog.pending},
                        {"waiting", work.backlog.waiting},
                        {"set_aside", work.backlog.set_aside},
                        {"error", or_null(work.error)},
                        {"builds", service.store.read(count_builds)},
                        {"record", service.store.read(load_blame_record)},
                        {"tip", service.store.read(newest_commit)},
                        {"repo_url", or_null(service.repo_url)},
                        {"buildbot", std::move(buildbot)},
                        {"bot", bot_status(service)}});
}

Response get_openapi(const Call & /*call*/) {
  Json document = {{"openapi", "3.1.0"},
                   {"info", {{"title", "culprit"}, {"version", CULPRIT_VERSION}}}};
  document["components"]["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
  for (const Route &route : routes())
    if (!route.summary.empty())
      document["paths"][std::string(route.path)][lowercase(route.method)] = operation(route);
  return json_response(document);
}

} // namespace culprit
