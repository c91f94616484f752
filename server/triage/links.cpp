#include "server/triage/links.h"

namespace culprit {

void add_links(std::vector<Link> &links, const Commit &commit,
               const std::vector<AreaTouch> &touches, Relation relation) {
  constexpr size_t most_links = 100;
  if (!commit.pr)
    return;
  for (const AreaTouch &touch : touches) {
    const bool linked = std::ranges::any_of(
        links, [&](const Link &link) { return link.pr == *commit.pr && link.area == touch.area; });
    if (!linked && links.size() < most_links)
      links.push_back({*commit.pr, touch.area, relation, commit.title,
                       touch.function.empty() ? touch.path : touch.function});
  }
}

void add_recent_links(std::vector<Link> &links, const std::vector<AreaCommit> &history,
                      const std::vector<std::string> &areas, Time time) {
  for (const auto &[commit, touch] : history)
    if (contains(areas, touch.area) && commit.time >= time - recent_seconds)
      add_links(links, commit, {touch}, Relation::Recent);
}

} // namespace culprit
