// The API's description, made from the route table and the schemas in schemas.json.
#include "server/http/routes.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

namespace culprit {

std::string_view schemas_json();

namespace {

Json reference(std::string_view name) {
  return {{"$ref", "#/components/schemas/" + std::string(name)}};
}

/// See Route::reply.
Json content(std::string_view shape) {
  Json content;
  if (has(shape, "/"))
    content[std::string(shape)]["schema"]["type"] = "string";
  else if (parsing::consume_suffix(shape, "[]"))
    content["application/json"]["schema"] = {
        {"type", "object"},
        {"required", Json::array({"items", "next"})},
        {"properties",
         {{"items", {{"type", "array"}, {"items", reference(shape)}}},
          {"next", reference("Cursor")}}}};
  else
    content["application/json"]["schema"] = reference(shape);
  return content;
}

Json operation(const Route &route, const Json &meanings) {
  Json parameters = Json::array();
  const auto add = [&](std::string_view name, const std::string &place) {
    Json parameter = meanings.at(place).at(std::string(name));
    parameter.update({{"name", name}, {"in", place}, {"required", place == "path"}});
    parameters.push_back(std::move(parameter));
  };
  for (const std::string_view part : split(route.path, "/"))
    if (part.starts_with('{'))
      add(part.substr(1, part.size() - 2), "path");
  for (const std::string_view name : route.query)
    add(name, "query");

  Json described = {{"summary", route.summary}, {"parameters", std::move(parameters)}};
  Json &responses = described["responses"];
  responses["2XX"] = {{"description", route.summary}, {"content", content(route.reply)}};
  if (route.method == "GET" && route.reply != event_stream)
    responses["304"]["description"] = "The ETag in If-None-Match is still current";
  responses["default"]["description"] = "An RFC 9457 problem document";
  responses["default"]["content"]["application/problem+json"]["schema"] = reference("Problem");
  if (!route.request.empty())
    described["requestBody"]["content"] = content(route.request);
  if (route.access == Access::Token)
    described["security"][0]["token"] = Json::array();
  return described;
}

Response describe() {
  const Json source = Json::parse(schemas_json());
  Json document = {{"openapi", "3.1.0"},
                   {"info", {{"title", "culprit"}, {"version", CULPRIT_VERSION}}}};
  document["components"]["schemas"] = source.at("schemas");
  document["components"]["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
  for (const Route &route : routes())
    if (!route.summary.empty())
      document["paths"][std::string(route.path)][lowercase(route.method)] =
          operation(route, source.at("parameters"));
  return json_response(document);
}

} // namespace

Response get_openapi(const Call & /*call*/) {
  static const Response description = describe();
  return description;
}

} // namespace culprit
