#include "server/triage/area_history.h"

#include "storage/records/text.h"

#include <map>
#include <set>
#include <utility>

namespace culprit {
namespace {

/// The shortest of `names` that is `name` with leading scopes left out. One scope has to stay, or
/// every "run" would be the same.
std::string_view shortest_spelling(std::string_view name, const std::set<std::string_view> &names) {
  std::string_view shortest = name;
  for (name = parsing::after(name, "::"); has(name, "::"); name = parsing::after(name, "::"))
    if (names.contains(name))
      shortest = name;
  return shortest;
}

} // namespace

std::vector<AreaChange> collect_changes(std::vector<AreaPull> open,
                                        std::vector<AreaCommit> merged) {
  std::vector<AreaChange> changes;
  for (int last = -1; auto &[pull, touch] : open) {
    if (std::exchange(last, pull.number) != pull.number)
      changes.push_back({std::move(pull)});
    changes.back().touches.push_back(std::move(touch));
  }
  for (Position last = -1; auto &[commit, touch] : merged) {
    if (std::exchange(last, commit.position) != commit.position)
      changes.push_back({std::move(commit)});
    changes.back().touches.push_back(std::move(touch));
  }
  return changes;
}

std::vector<FunctionHistory> function_histories(std::span<const AreaChange> changes) {
  std::set<std::string_view> names;
  for (const AreaChange &change : changes)
    for (const AreaTouch &touch : change.touches)
      names.insert(touch.function);
  std::vector<FunctionHistory> histories;
  std::map<std::string_view, size_t> places;
  for (const AreaChange &change : changes)
    for (const AreaTouch &touch : change.touches) {
      if (touch.function.empty())
        continue;
      const auto [place, is_new] =
          places.try_emplace(shortest_spelling(touch.function, names), histories.size());
      if (is_new)
        histories.push_back({std::string(place->first)});
      FunctionHistory &history = histories[place->second];
      add_once(history.paths, touch.path);
      if (history.changes.empty() || history.changes.back() != &change)
        history.changes.push_back(&change);
    }
  return histories;
}

} // namespace culprit
