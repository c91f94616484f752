// The routes for builds, their logs and their builders.
#include "server/http/build_request.h"
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/intake.h"
#include "storage/builds.h"
#include "storage/health.h"
#include "storage/incidents.h"
#include "storage/logs.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

#include <boost/algorithm/hex.hpp>
#include <fmt/core.h>

namespace culprit {
namespace {

Build build_in_path(Db &db, const Call &call) {
  const std::string builder = *call.text("builder");
  const std::int64_t number = *call.number("number");
  const std::optional<Id> id = find_build(db, builder, number);
  if (!id)
    throw HttpError(404, fmt::format("builder '{}' has no build {}", builder, number));
  return load_build(db, *id);
}

Json builder_json(Db &db, const Builder &builder) {
  const Json newest = builds_json(db, newest_builds(db, builder.name, 1));
  return {{"name", builder.name},
          {"tags", builder.tags},
          {"build_count", builder.builds},
          {"failed_build_count", builder.failed_builds},
          {"last_build", newest.empty() ? Json() : newest[0]}};
}

} // namespace

Response post_build(const Call &call) {
  const Build build = read_build_request(call.json_body());
  const bool created = call.service.pipeline.accept(build);
  return json_response({{"builder", build.builder}, {"number", build.number}, {"created", created}},
                       created ? 201 : 200);
}

Response get_build(const Call &call) {
  return call.service.store.read([&](Db &db) {
    const Build build = build_in_path(db, call);
    Json reply = build;
    reply["failures"] = open_links(db, call).add(judged_failures(db, build));
    return json_response(reply);
  });
}

Response get_log(const Call &call) {
  constexpr std::int64_t largest = std::int64_t{32} << 20;
  return call.service.store.read([&](Db &db) {
    const Build build = build_in_path(db, call);
    const auto step = std::ranges::find(build.steps, *call.text("step"), &Step::name);
    if (step == build.steps.end() || step->log_bytes == 0)
      throw HttpError(
          404, fmt::format("no log of a step '{}' is stored for this build", *call.text("step")));
    Response response{.content_type = "text/plain; charset=utf-8",
                      .headers = {{"X-Log-Bytes", std::to_string(step->log_bytes)}}};
    read_log(
        db, step->id, [&](std::string_view bytes) { response.body += bytes; },
        call.number("offset", 0, step->log_bytes).value_or(0),
        call.number("limit", 1, largest).value_or(largest));
    return response;
  });
}

Response list_builder_page(const Call &call) {
  std::string after;
  try {
    after = boost::algorithm::unhex(call.text("cursor").value_or(""));
  } catch (const boost::algorithm::hex_decode_error &) {
    throw HttpError(400, "'cursor' must be the 'next' of an earlier reply");
  }
  return call.service.store.read([&](Db &db) {
    const std::vector<Builder> builders = list_builders(db, after, call.limit() + 1);
    Json items = Json::array();
    for (const Builder &builder : builders)
      items.push_back(builder_json(db, builder));
    return page_response(std::move(items), call.limit(),
                         [&](size_t last) { return boost::algorithm::hex(builders[last].name); });
  });
}

Response get_builder(const Call &call) {
  constexpr int shown = 50;
  return call.service.store.read([&](Db &db) {
    const std::optional<Builder> builder = find_builder(db, *call.text("name"));
    if (!builder)
      throw HttpError(404, fmt::format("no builder is named '{}'", *call.text("name")));
    Json reply = builder_json(db, *builder);
    reply["health"] = load_health(db, builder->name, lab_time(db) - health_period);
    reply["builds"] = builds_json(db, newest_builds(db, builder->name, shown));
    reply["incidents"] =
        open_links(db, call).add(list_incidents(db, {.builder = builder->name, .limit = shown}));
    return json_response(reply);
  });
}

} // namespace culprit
