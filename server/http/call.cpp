#include "server/http/call.h"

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

int Call::limit() const { return static_cast<int>(number("limit", 1, 1000).value_or(100)); }

Json Call::json_body() const {
  try {
    Json object = parse_untrusted(body);
    if (!object.is_object())
      throw HttpError(400, "the body must be a JSON object");
    return object;
  } catch (const JsonError &error) {
    throw HttpError(400, fmt::format("the body is not acceptable JSON: {}", error.what()));
  }
}

const Area &find_area(const Call &call, const std::string &name) {
  const std::vector<Area> &areas = call.service.pipeline.options().layout.areas;
  const auto area = std::ranges::find(areas, name, &Area::name);
  if (area == areas.end())
    throw HttpError(404, fmt::format("no area is named '{}'", name));
  return *area;
}

Repository open_repository(const Call &call, int status_without) {
  const std::string &path = call.service.pipeline.options().repo;
  if (path.empty())
    throw HttpError(status_without, "the daemon has no repository; start it with --repo");
  return Repository(path);
}

Response json_response(const Json &body, int status) {
  return {status, "application/json", dump(body) + "\n"};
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
