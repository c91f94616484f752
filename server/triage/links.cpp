#include "server/triage/links.h"

#include <set>

namespace culprit {
namespace {

const std::string &via(const AreaTouch &touch) {
  return touch.function.empty() ? touch.path : touch.function;
}

} // namespace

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
      merge_links(links, {{*commit.pr, touch.area, relation, commit.title, via(touch)}});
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

void add_open_links(std::vector<Link> &links, const std::vector<AreaPull> &pulls) {
  constexpr size_t most_open = 10;
  const size_t most = links.size() + most_open;
  std::set<std::string, std::less<>> shared;
  for (const Link &link : links)
    shared.insert(link.via);
  for (const bool only_shared : {true, false})
    for (const auto &[pull, touch] : pulls) {
      const auto same = [&, &pull = pull, &touch = touch](const Link &link) {
        return link.pr == pull.number && link.area == touch.area;
      };
      if (links.size() == most)
        return;
      if ((!only_shared || shared.contains(via(touch))) && std::ranges::none_of(links, same))
        links.push_back({pull.number, touch.area, Relation::Open, pull.title, via(touch)});
    }
}

} // namespace culprit
