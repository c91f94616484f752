#include "server/pipeline/open_links.h"

#include "server/triage/areas.h"
#include "server/triage/links.h"
#include "storage/pulls.h"

namespace culprit {

void OpenLinks::add(Verdict &verdict, const Failure &failure) {
  std::vector<std::string> areas = areas_of_failure(areas_, failure);
  for (std::string &area : linked_areas(verdict))
    add_once(areas, std::move(area));
  for (const std::string &area : areas) {
    const auto [pulls, is_new] = pulls_.try_emplace(area);
    if (is_new)
      pulls->second = open_pulls_in_area(db_, area);
    add_open_links(verdict.links, pulls->second);
  }
}

Incident OpenLinks::add(Incident incident) {
  add(incident.verdict, incident.failure);
  return incident;
}

std::vector<Incident> OpenLinks::add(std::vector<Incident> incidents) {
  for (Incident &incident : incidents)
    add(incident.verdict, incident.failure);
  return incidents;
}

std::vector<JudgedFailure> OpenLinks::add(std::vector<JudgedFailure> failures) {
  for (JudgedFailure &judged : failures)
    add(judged.verdict, judged.stored.failure);
  return failures;
}

} // namespace culprit
