#include "server/pipeline/survey.h"

#include "server/pipeline/refreshing.h"
#include "server/pipeline/witnesses.h"
#include "storage/incidents.h"
#include "storage/queues.h"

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
    Witnesses witnesses = incident.broken_to > 0
                              ? find_witnesses(db, bench.rosters, bench.profiles, query)
                              : Witnesses();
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
