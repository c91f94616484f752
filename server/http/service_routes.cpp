// The routes that describe the daemon itself.
#include "server/http/routes.h"
#include "server/upkeep/clone.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/health.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

namespace culprit {
namespace {

Json clone_status(const Service &service) {
  if (!service.clone)
    return nullptr;
  const Clone::Status clone = service.clone->status();
  return {{"url", clone.url},
          {"branch", clone.branch},
          {"cloning", clone.tip.empty()},
          {"progress", or_null(clone.progress)},
          {"last_fetch", clone.last_fetch},
          {"error", or_null(clone.error)}};
}

/// Empty if nothing is. A source that goes down later is no reason: what is stored stays true.
std::string what_is_missing(const Service &service) {
  if (service.clone && service.clone->status().tip.empty())
    return "the repository has not been cloned yet";
  if (const std::string error = service.pipeline.status().error; !error.empty())
    return "triage is held up: " + error;
  if (!service.pipeline.options().repo.empty() && !service.store.read(newest_commit))
    return "no commit of the repository has been indexed yet";
  if (service.poller && service.poller->status().backfilling)
    return "the Buildbot's recent history has not been read yet";
  return "";
}

Response plain(std::string text) {
  return {.content_type = "text/plain; charset=utf-8", .body = std::move(text)};
}

} // namespace

Response get_health(const Call & /*call*/) { return plain("ok\n"); }

Response get_readiness(const Call &call) {
  if (const std::string missing = what_is_missing(call.service); !missing.empty())
    throw HttpError(503, missing);
  return plain("ready\n");
}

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
                        {"clone", clone_status(service)},
                        {"bot", bot_status(service)}});
}

} // namespace culprit
