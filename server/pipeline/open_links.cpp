#include "server/pipeline/open_links.h"

#include "server/triage/areas.h"
#include "server/triage/links.h"
#include "storage/pulls.h"

namespace culprit {

void OpenLinks::add(Verdict &verdict, const Failure &failure) {
  std::vector<std::string> areas = areas_of_failure(areas_, failure);
  for (std::string &area : linked_areas(verdict))
    add_once(areas, std::move(area));
  for (const std::string &area : areas)
    add_open_links(verdict.links, pulls_in(area));
}

bool OpenLinks::any() {
  return std::ranges::any_of(areas_,
                             [&](const Area &area) { return !pulls_in(area.name).empty(); });
}

const std::vector<AreaPull> &OpenLinks::pulls_in(const std::string &area) {
  const auto [pulls, is_new] = pulls_.try_emplace(area);
  if (is_new)
    pulls->second = open_pulls_in_area(db_, area);
  return pulls->second;
}

} // namespace culprit
