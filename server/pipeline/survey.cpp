#include "server/pipeline/survey.h"

#include "server/pipeline/refreshing.h"
#include "server/pipeline/witnesses.h"
#include "storage/incidents.h"
#include "storage/queues.h"

#include <spdlog/spdlog.h>

namespace culprit {

std::vector<Incident> survey_queued_incidents(Db &db, Workbench &bench, Time now) {
  std::vector<Incident> incidents;
  for (const Id id : ready_surveys(db, now)) {
    Incident &incident = incidents.emplace_back(load_incident(db, id).value_or(Incident{.id = id}));
    const Clues clues = find_clues(incident.failure, "", bench.layout);
    WitnessQuery query{
        .clues = clues, .from = incident.broken_from, .to = incident.broken_to, .presume = true};
    for (const BuilderShare &share : incident.builders)
      query.failing.push_back(share.name);
    Witnesses witnesses;
    try {
      if (incident.broken_to > 0)
        witnesses = find_witnesses(db, bench.rosters, bench.profiles, query);
    } catch (const StorageError &) {
      throw;
    } catch (const std::exception &error) { // One damaged log must not stop all triage.
      spdlog::error("cannot tell which builders pass incident {}: {}", id, error.what());
    }
    incident.passing = std::move(witnesses.builders);
    incident.configuration = std::move(witnesses.configuration);
  }
  return incidents;
}

void record_surveys(Db &db, const std::vector<Incident> &incidents) {
  for (const Incident &incident : incidents) {
    save_survey(db, incident);
    finish_survey(db, incident.id);
    queue_comment_for(db, incident.key);
  }
}

} // namespace culprit
