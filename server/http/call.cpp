#include "server/http/call.h"

#include "server/http/pages.h"
#include "server/http/ready_json.h"
#include "storage/builds.h"
#include "storage/incidents.h"
#include "storage/records/json.h"
#include "storage/records/untrusted_json.h"

#include <boost/beast/http/status.hpp>
#include <fmt/core.h>

#include <charconv>

namespace culprit {

std::optional<std::string> Call::text(const std::string &name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() || found->second.empty() ? std::nullopt
                                                            : std::optional(found->second);
}

std::optional<std::int64_t> Call::number(const std::string &name, std::int64_t least,
                                         std::int64_t most) const {
  const std::optional<std::string> digits = text(name);
  if (!digits)
    return std::nullopt;
  std::int64_t value = 0;
  const char *end = digits->data() + digits->size();
  const auto result = std::from_chars(digits->data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || value < least || value > most)
    throw HttpError(400, fmt::format("'{}' must be a whole number from {}{}", name, least,
                                     most == no_end ? " up" : fmt::format(" to {}", most)));
  return value;
}

std::optional<bool> Call::flag(const std::string &name) const {
  const std::optional<std::string> word = text(name);
  if (word && word != "true" && word != "false")
    throw HttpError(400, fmt::format("'{}' must be true or false", name));
  return word ? std::optional(word == "true") : std::nullopt;
}

std::optional<std::string> Call::search() const {
  constexpr size_t longest = 1000;
  std::optional<std::string> wanted = text("q");
  if (wanted && (wanted->size() > longest || wanted->find('\0') != std::string::npos))
    throw HttpError(400, fmt::format("'q' must be at most {} bytes, none of them NUL", longest));
  return wanted;
}

std::string Call::required_search() const {
  std::optional<std::string> wanted = search();
  if (!wanted)
    throw HttpError(400, "'q' must be given: it is the text to look for");
  return std::move(*wanted);
}

std::optional<int> Call::recent() const { return number("recent", 1, 100); }

std::optional<int> Call::days() const { return number("days", 1, 90); }

int Call::limit() const { return static_cast<int>(number("limit", 1, 1000).value_or(100)); }

Json Call::json_body() const {
  try {
    Json object = parse_untrusted(body, {.most_values = 50'000, .on_read = give_back_pages});
    if (!object.is_object())
      throw HttpError(400, "the body must be a JSON object");
    return object;
  } catch (const JsonError &error) {
    throw HttpError(400, fmt::format("the body is not acceptable JSON: {}", error.what()));
  }
}

ParsedLog parse_posted_log(const Call &call, std::string_view log, size_t most_failures) {
  ParseOptions options = call.service.pipeline.options().parse;
  options.limits.failures = std::min<size_t>(most_failures, 1000);
  options.limits.result_bytes = size_t{4} << 20;
  return parse_log(log, options);
}

const Area &find_area(const Call &call, const std::string &name) {
  const std::vector<Area> &areas = call.service.pipeline.options().layout.areas;
  const auto area = std::ranges::find(areas, name, &Area::name);
  if (area == areas.end())
    throw HttpError(404, fmt::format("no area is named '{}'", name));
  return *area;
}

Build build_in_path(Db &db, const Call &call) {
  const std::string builder = *call.text("builder");
  const std::int64_t number = *call.number("number");
  const std::optional<Id> id = find_build(db, builder, number);
  if (!id)
    throw HttpError(404, fmt::format("builder '{}' has no build {}", builder, number));
  return load_build(db, *id);
}

Builder builder_in_path(Db &db, const Call &call) {
  std::optional<Builder> builder = find_builder(db, *call.text("name"));
  if (!builder)
    throw HttpError(404, fmt::format("no builder is named '{}'", *call.text("name")));
  return std::move(*builder);
}

Incident current_incident(Db &db, const Call &call) {
  const std::optional<Incident> incident = load_incident(db, *call.number("id"));
  if (!incident)
    throw HttpError(404, fmt::format("there is no incident {}", *call.number("id")));
  return incident->merged_into ? load_incident(db, *incident->merged_into).value() : *incident;
}

Repository open_repository(const Call &call, int status_without) {
  const std::string &path = call.service.pipeline.options().repo;
  if (path.empty())
    throw HttpError(status_without, "the daemon has no repository; start it with --repo");
  return Repository(path);
}

Response json_response(const Json &body, int status) {
  Response response{status, "application/json"};
  dump_reply(body, response.body);
  response.body += '\n';
  return response;
}

Response page_response(Json items, int limit, const std::function<std::string(size_t)> &cursor_of) {
  Json next;
  if (std::ssize(items) > limit) {
    items.erase(items.begin() + limit, items.end());
    next = cursor_of(limit - 1);
  }
  return json_response({{"items", std::move(items)}, {"next", std::move(next)}});
}

Response problem(const HttpError &error) {
  const auto status = static_cast<boost::beast::http::status>(error.status);
  Response response = json_response({{"type", "about:blank"},
                                     {"title", std::string(obsolete_reason(status))},
                                     {"status", error.status},
                                     {"detail", error.what()}},
                                    error.status);
  response.content_type = "application/problem+json";
  response.headers = error.headers;
  return response;
}

} // namespace culprit
