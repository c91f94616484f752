#include "server/http/router.h"

#include "server/http/digest.h"
#include "server/http/encoding.h"
#include "server/http/routes.h"
#include "storage/disk_full.h"
#include "storage/records/text.h"

#include <boost/url/parse.hpp>
#include <openssl/crypto.h>
#include <spdlog/spdlog.h>

namespace culprit {
namespace {

using Parameters = std::map<std::string, std::string>;

struct Match {
  const Route *route = nullptr;
  Parameters parameters;
};

std::optional<Parameters> match_path(std::string_view pattern,
                                     const std::vector<std::string> &segments) {
  const std::vector<std::string_view> parts =
      pattern == "/" ? std::vector<std::string_view>() : split(pattern.substr(1), "/");
  if (parts.size() != segments.size())
    return std::nullopt;
  Parameters parameters;
  for (size_t i = 0; i < parts.size(); ++i)
    if (parts[i].starts_with('{') && !segments[i].empty())
      parameters.emplace(parts[i].substr(1, parts[i].size() - 2), segments[i]);
    else if (parts[i] != segments[i])
      return std::nullopt;
  return parameters;
}

/// A misspelt filter that was ignored would look like an answer.
void add_query(Match &match, const boost::urls::url_view &url) {
  for (const auto &parameter : url.params()) {
    if (!contains(match.route->query, parameter.key))
      throw HttpError(400, fmt::format("unknown parameter '{}'; this route takes {}", parameter.key,
                                       match.route->query.empty()
                                           ? "none"
                                           : fmt::to_string(fmt::join(match.route->query, ", "))));
    match.parameters[parameter.key] = parameter.value;
  }
}

Match find_route(const Request &request) {
  const auto url = boost::urls::parse_origin_form(request.target);
  if (!url)
    throw HttpError(400, "the request's path is not a valid URL path; percent-encode it");
  const std::vector<std::string> segments(url->segments().begin(), url->segments().end());
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const Route &route : routes()) {
    std::optional<Parameters> parameters = match_path(route.path, segments);
    if (!parameters)
      continue;
    if (route.method != method) {
      allowed.append(allowed.empty() ? "" : ", ").append(route.method);
      continue;
    }
    Match match{&route, std::move(*parameters)};
    if (!route.summary.empty()) // A page's query belongs to its script.
      add_query(match, *url);
    return match;
  }
  // The page itself says that there is no such page, and forgives a final slash.
  static const Route missing_page{"GET", "", get_missing_page};
  if (allowed.empty() && method == "GET" && !segments.empty() && segments.front() != "api")
    return {&missing_page};
  if (allowed.empty())
    throw HttpError(404, "there is no such route; /api/v1/openapi.json lists them");
  HttpError error(405, "this route takes only " + allowed);
  error.headers["Allow"] = allowed;
  throw HttpError(error);
}

/// Compares digests, so the time taken tells neither where the two differ nor that their lengths
/// do.
bool is_same_secret(std::string_view a, std::string_view b) {
  return CRYPTO_memcmp(sha256(a).data(), sha256(b).data(), sizeof(Digest)) == 0;
}

void authorize(const Service &service, std::string_view authorization) {
  if (service.token.empty())
    throw HttpError(403,
                    service.sample
                        ? "the sample lab takes no writes"
                        : "writes are off, because the daemon was started without CULPRIT_TOKEN");
  constexpr std::string_view scheme = "bearer ";
  const std::string_view given =
      trim(authorization.substr(std::min(scheme.size(), authorization.size())));
  if (lowercase(authorization).starts_with(scheme) && is_same_secret(given, service.token))
    return;
  HttpError error(401, "this route needs the header 'Authorization: Bearer TOKEN' with the "
                       "daemon's CULPRIT_TOKEN");
  error.headers["WWW-Authenticate"] = "Bearer";
  throw HttpError(error);
}

Match admit(const Service &service, const Request &request) {
  Match match = find_route(request);
  if (match.route->access == Access::Token)
    authorize(service, request.authorization);
  return match;
}

Work work_of(const Route &route) {
  if (route.access == Access::Token)
    return Work::Write;
  if (!route.slow)
    return Work::Read;
  return route.method == "GET" ? Work::Scan : Work::Triage;
}

Response respond(const Service &service, const Request &request) {
  try {
    Match match = admit(service, request);
    if (match.route->reply == event_stream && !request.last_event_id.empty())
      match.parameters["after"] = request.last_event_id;
    return encode_for(request,
                      match.route->handler({service, std::move(match.parameters), request.body}));
  } catch (const HttpError &error) {
    return problem(error);
  } catch (const DiskFull &) {
    return problem({507, "the daemon's disk is full, so this was not stored; send it again later"});
  } catch (const std::exception &error) {
    spdlog::error("{} {}: {}", request.method, request.target, error.what());
    return problem({500, "the daemon could not do this; its log has the cause"});
  }
}

} // namespace

HttpHandlers make_handlers(const Service &service) {
  return {[&](const Request &request) {
            const Route *route = admit(service, request).route;
            return Admission{route->body_limit, work_of(*route)};
          },
          [&](const Request &request) { return respond(service, request); }};
}

} // namespace culprit
