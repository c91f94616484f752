#include "server/buildbot/forcing.h"

#include "storage/records/build.h"
#include "storage/records/json.h"
#include "storage/records/text.h"
#include "storage/records/untrusted_json.h"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/core.h>

namespace culprit {
namespace {

constexpr const char *cancel_reason = "culprit no longer needs this probe";

std::string escaped(const std::string &text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

template <class Read> auto reading(Read read) {
  try {
    return read();
  } catch (const JsonError &) {
    throw FetchError("the reply is not JSON, so this may not be a Buildbot's address");
  } catch (const Json::exception &) {
    throw FetchError("the reply is not what a Buildbot gives");
  }
}

bool is_result(const Json &code) {
  return code.is_number_unsigned() && code.get<size_t>() <= static_cast<size_t>(Result::Failure);
}

[[noreturn]] void throw_status(const HttpReply &reply) {
  throw FetchError(fmt::format("the Buildbot answered with HTTP status {}", reply.status),
                   reply.retry_after);
}

} // namespace

HttpReply ForceClient::send(HttpRequest request) {
  request.url = fmt::format("{}/api/v2/{}", base_url_, request.url);
  request.headers["Accept"] = "application/json";
  if (!cookie_.empty())
    request.headers["Cookie"] = cookie_;
  return send_(request);
}

Json ForceClient::get(const std::string &path, const char *plural) {
  const HttpReply reply = send({.url = path});
  if (reply.status != 200 && reply.status != 404)
    throw_status(reply);
  // A proxy's 404 is not JSON, and must not pass for a missing object.
  Json body = reading([&] { return parse_untrusted(reply.body); });
  return reply.status == 404 ? Json::array() : std::move(body.at(plural));
}

Json ForceClient::call(const std::string &path, const char *method, const Json &params) {
  const HttpReply reply =
      send({"POST",
            path,
            {{"Content-Type", "application/json"}},
            dump({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}})});
  if (reply.status == 401 || reply.status == 403)
    throw ForceRefusal("it needs a login with the right to; set CULPRIT_BUILDBOT_COOKIE to a "
                       "session that has not expired");
  if (reply.status == 400)
    throw ForceRefusal(
        code_span(shorten(dump(parse_untrusted(reply.body).at("error").at("message")), 300)));
  if (reply.status != 200)
    throw_status(reply);
  return parse_untrusted(reply.body).at("result");
}

Id ForceClient::builder_id(const std::string &name) {
  for (const Json &builder : get("builders?name=" + escaped(name), "builders"))
    if (builder.at("name") == name)
      return builder.at("builderid");
  throw ForceRefusal("it has no builder " + code_span(name));
}

Id ForceClient::find_forceable(const std::string &scheduler, const std::string &builder) {
  return reading([&] {
    const Json found = get("forceschedulers/" + escaped(scheduler), "forceschedulers");
    if (found.empty() || !contains(found.at(0).at("builder_names"), builder))
      throw ForceRefusal(fmt::format("it has no force scheduler {} for {}", code_span(scheduler),
                                     code_span(builder)));
    return builder_id(builder);
  });
}

Id ForceClient::force(const ForcedBuild &build) {
  return reading([&]() -> Id {
    const std::string path = "forceschedulers/" + escaped(build.scheduler);
    // Without `builderid`, every builder of the scheduler would be forced.
    const Id builder = find_forceable(build.scheduler, build.builder);
    Json params = {{"builderid", builder}, {"revision", build.revision}, {"reason", build.reason}};
    if (!build.branch.empty())
      params["branch"] = build.branch;
    if (build.clean_obj)
      params["clean_obj"] = true;
    return call(path, "force", params).at(1).at(std::to_string(builder));
  });
}

void ForceClient::cancel_request(Id request) {
  reading([&] {
    call(fmt::format("buildrequests/{}", request), "cancel", {{"reason", cancel_reason}});
  });
}

void ForceClient::stop_build(Id build) {
  reading([&] { call(fmt::format("builds/{}", build), "stop", {{"reason", cancel_reason}}); });
}

RequestStanding ForceClient::standing(Id request) {
  return reading([&] {
    // In this order, so that a complete request comes with its last build.
    const Json found = get(fmt::format("buildrequests/{}", request), "buildrequests");
    RequestStanding standing{.complete = found.empty() || found.at(0).at("complete").get<bool>()};
    const Json builds =
        get(fmt::format("buildrequests/{}/builds?order=-buildid&limit=1", request), "builds");
    if (builds.empty())
      return standing;
    const Json &build = builds.at(0);
    standing.number = build.at("number").get<std::int64_t>();
    standing.has_result = is_result(build.at("results"));
    if (!build.at("complete").get<bool>())
      standing.running_build = build.at("buildid").get<Id>();
    return standing;
  });
}

std::vector<std::pair<Id, Id>> ForceClient::requests_since(const std::string &builder, Time since) {
  return reading([&] {
    std::vector<std::pair<Id, Id>> requests;
    for (const Json &item : get(fmt::format("buildrequests?builderid={}&submitted_at__ge={}"
                                            "&order=-buildrequestid&limit=100",
                                            builder_id(builder), since),
                                "buildrequests"))
      if (!item.at("complete").get<bool>() || is_result(item.at("results")))
        requests.emplace_back(item.at("buildrequestid"), item.at("buildsetid"));
    return requests;
  });
}

bool ForceClient::is_forced(Id buildset, const std::string &revision, const std::string &reason) {
  return reading([&] {
    for (const Json &item : get(fmt::format("buildsets/{}", buildset), "buildsets"))
      for (const Json &stamp : item.at("sourcestamps"))
        if (stamp.at("revision") == revision && has(text_or_empty(item, "reason"), reason))
          return true;
    return false;
  });
}

} // namespace culprit
