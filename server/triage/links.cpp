#include "server/triage/links.h"

namespace culprit {

void merge_links(std::vector<Link> &links, const std::vector<Link> &more) {
  constexpr size_t most_links = 100;
  for (const Link &link : more) {
    const bool linked = std::ranges::any_of(
        links, [&](const Link &known) { return known.pr == link.pr && known.area == link.area; });
    if (!linked && links.size() < most_links)
      links.push_back(link);
  }
}

void add_links(std::vector<Link> &links, const Commit &commit,
               const std::vector<AreaTouch> &touches, Relation relation) {
  if (commit.pr)
    for (const AreaTouch &touch : touches)
      merge_links(links, {{*commit.pr, touch.area, relation, commit.title,
                           touch.function.empty() ? touch.path : touch.function}});
}

std::vector<std::string> linked_areas(const Verdict &verdict) {
  const bool explained = verdict.cause == Cause::Regression || verdict.cause == Cause::Infra;
  std::vector<std::string> areas;
  for (const Link &link : verdict.links)
    if (link.relation == Relation::Suspect || !explained)
      add_once(areas, link.area);
  return areas;
}

void add_recent_links(std::vector<Link> &links, const std::vector<AreaCommit> &history,
                      const std::vector<std::string> &areas, Time time) {
  for (const auto &[commit, touch] : history)
    if (contains(areas, touch.area) && commit.time >= time - recent_seconds)
      add_links(links, commit, {touch}, Relation::Recent);
}

} // namespace culprit
