#include "server/pipeline/area_view.h"

#include "storage/commits.h"
#include "storage/pulls.h"

namespace culprit {

AreaView::AreaView(Db &db, std::string_view area) {
  std::vector<AreaCommit> merged = commits_in_area(db, area);
  if (!merged.empty())
    undoings_ = undoing_commits_after(db, merged.back().commit.position);
  changes_ = collect_changes(open_pulls_in_area(db, area), std::move(merged));
}

std::vector<const AreaChange *> AreaView::newest_pulls(size_t most) const {
  std::vector<const AreaChange *> pulls;
  size_t open = 0;
  size_t merged = 0;
  for (const AreaChange &change : changes_)
    if (const Commit *commit = std::get_if<Commit>(&change.source);
        commit ? commit->pr && merged++ < most : open++ < most)
      pulls.push_back(&change);
  return pulls;
}

const Fate &AreaView::fate(const Commit &commit) {
  const auto [entry, is_new] = fates_.try_emplace(commit.position);
  if (is_new)
    entry->second = find_fate(commit, undoings_);
  return entry->second;
}

} // namespace culprit
