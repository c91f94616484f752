// The routes for builds and their builders.
#include "server/http/build_request.h"
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/intake.h"
#include "storage/builds.h"
#include "storage/failure_lists.h"
#include "storage/health.h"
#include "storage/incident_lists.h"
#include "storage/marks.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

#include <boost/algorithm/hex.hpp>

namespace culprit {
namespace {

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
  constexpr int most_incidents = 50;
  return call.service.store.read([&](Db &db) {
    const Build build = build_in_path(db, call);
    Json reply = build;
    const std::int64_t count = count_build_failures(db, build.id);
    reply["failure_count"] = count;
    reply["incidents"] = incidents_json(db, call, incidents_of_build(db, build.id, most_incidents));
    // The failures may be tens of megabytes, so they are written straight into the reply.
    Response response = json_response(reply);
    std::string &body = response.body;
    body.replace(body.rfind('}'), std::string::npos, R"(,"failures":[)");
    constexpr size_t ample = 8000; // Untouched room costs nothing, while growing would copy it all.
    body.reserve(body.size() + ample * std::min(count, call.number("failures").value_or(count)));
    Presenter presenter(db, call);
    list_build_failures(db, build.id, {.limit = call.number("failures").value_or(-1)},
                        [&](const ListedFailure &listed) {
                          presenter.append_failure(listed, build.placement, body);
                        });
    body += "]}\n";
    return response;
  });
}

Response list_builder_page(const Call &call) {
  const std::optional<int> recent = call.recent();
  std::string after;
  try {
    after = boost::algorithm::unhex(call.text("cursor").value_or(""));
  } catch (const boost::algorithm::hex_decode_error &) {
    throw HttpError(400, "'cursor' must be the 'next' of an earlier reply");
  }
  return call.service.store.read([&](Db &db) {
    std::vector<Builder> builders = list_builders(db, after);
    const std::string text = lowercase(call.search().value_or(""));
    const std::optional<std::string> tag = call.text("tag");
    std::erase_if(builders, [&](const Builder &builder) {
      return !has(lowercase(builder.name), text) || (tag && !contains(builder.tags, *tag));
    });
    builders.resize(std::min<size_t>(builders.size(), call.limit() + 1));
    Json items = Json::array();
    for (const Builder &builder : builders) {
      items.push_back(builder_json(db, builder));
      if (recent)
        items.back()["recent"] = marks_json(newest_marks(db, builder.name, *recent));
    }
    return page_response(std::move(items), call.limit(),
                         [&](size_t last) { return boost::algorithm::hex(builders[last].name); });
  });
}

Response get_builder(const Call &call) {
  constexpr int shown = 50;
  return call.service.store.read([&](Db &db) {
    const Builder builder = builder_in_path(db, call);
    Json reply = builder_json(db, builder);
    reply["health"] = load_health(db, builder.name, lab_time(db) - health_period);
    reply["builds"] = builds_json(db, newest_builds(db, builder.name, shown));
    reply["incidents"] =
        incidents_json(db, call, list_incident_ids(db, {.builder = builder.name, .limit = shown}));
    return json_response(reply);
  });
}

Response list_builds_of_builder(const Call &call) {
  return call.service.store.read([&](Db &db) {
    Json items = builds_json(db, newest_builds(db, builder_in_path(db, call).name, call.limit() + 1,
                                               call.number("cursor").value_or(no_end)));
    const std::string next = items.empty() ? "" : dump(items.back()["number"]);
    return page_response(std::move(items), call.limit(),
                         [&](size_t /*last*/) -> const std::string & { return next; });
  });
}

} // namespace culprit
