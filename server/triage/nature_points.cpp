#include "server/triage/nature_points.h"

#include "server/triage/paths.h"
#include "storage/records/text.h"

namespace culprit {

std::vector<Point> nature_points(const Reachable &commit, const Clues &clues) {
  std::vector<Point> points;
  const FailureKind kind = clues.failure.kind;
  if (const auto file = std::ranges::find_if(commit.files, is_build_file, &FileChange::path);
      file != commit.files.end() && (kind == FailureKind::Configure || kind == FailureKind::Link))
    points.push_back({&signals::build_file_changed, {code_span((*file)->path)}});
  if (const std::optional<Undo> &undo = commit.candidate->commit.undo)
    points.push_back({undo->reland ? &signals::reland : &signals::revert});
  if (commit.changes().enables)
    points.push_back({&signals::enables});
  // A refactoring breaks the build as easily as anything.
  if (commit.changes().claims_no_effect && !is_build_error(clues.failure))
    points.push_back({&signals::no_functional_change});
  return points;
}

} // namespace culprit
