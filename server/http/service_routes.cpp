// The route that describes the daemon itself.
#include "server/http/routes.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/health.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

namespace culprit {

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

} // namespace culprit
