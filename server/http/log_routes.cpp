// The routes that read a step's log: by byte, by line and by what a line contains.
#include "server/http/routes.h"
#include "storage/logs.h"
#include "storage/records/json.h"

#include <fmt/core.h>

namespace culprit {
namespace {

Step step_in_path(Db &db, const Call &call) {
  const Build build = build_in_path(db, call);
  const auto step = std::ranges::find(build.steps, *call.text("step"), &Step::name);
  if (step == build.steps.end() || step->log_bytes == 0)
    throw HttpError(
        404, fmt::format("no log of a step '{}' is stored for this build", *call.text("step")));
  if (step->log_expired)
    throw HttpError(410, fmt::format("the log of the step '{}' has expired; its failures and their "
                                     "verdicts are kept",
                                     step->name));
  return *step;
}

std::int64_t first_line(const Call &call) { return call.number("cursor", 1).value_or(1); }

} // namespace

Response get_log(const Call &call) {
  constexpr std::int64_t largest = std::int64_t{32} << 20;
  return call.service.store.read([&](Db &db) {
    const Step step = step_in_path(db, call);
    Response response{.content_type = "text/plain; charset=utf-8",
                      .headers = {{"X-Log-Bytes", std::to_string(step.log_bytes)}}};
    const std::int64_t offset = call.number("offset", 0, step.log_bytes).value_or(0);
    const std::int64_t limit = call.number("limit", 1, largest).value_or(largest);
    response.body.reserve(std::min(limit, step.log_bytes - offset));
    read_log(db, step.id, [&](std::string_view bytes) { response.body += bytes; }, offset, limit);
    return response;
  });
}

Response list_log_lines(const Call &call) {
  return call.service.store.read([&](Db &db) {
    const auto index = call.service.line_indexes.of(db, step_in_path(db, call));
    const std::vector<LogLine> lines = read_lines(db, *index, first_line(call), call.limit());
    Json items = Json::array();
    for (const LogLine &line : lines)
      items.push_back({{"line", line.number},
                       {"offset", line.offset},
                       {"bytes", line.bytes},
                       {"clipped", line.bytes > std::ssize(line.text)},
                       {"text", line.text}});
    const bool more = !lines.empty() && lines.back().number < index->lines;
    return json_response({{"items", std::move(items)},
                          {"next", more ? Json(std::to_string(lines.back().number + 1)) : Json()},
                          {"line_count", index->lines}});
  });
}

Response list_log_matches(const Call &call) {
  const std::string text = call.required_search();
  return call.service.store.read([&](Db &db) {
    const auto index = call.service.line_indexes.of(db, step_in_path(db, call));
    const std::vector<std::int64_t> lines =
        find_lines(db, *index, text, first_line(call), call.limit() + 1);
    Json items = Json::array();
    for (const std::int64_t line : lines)
      items.push_back({{"line", line}});
    return page_response(std::move(items), call.limit(),
                         [&](size_t last) { return std::to_string(lines[last + 1]); });
  });
}

} // namespace culprit
