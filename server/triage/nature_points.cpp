#include "server/triage/nature_points.h"

#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <cmath>

namespace culprit {

std::vector<Point> nature_points(const Reachable &commit, const Clues &clues) {
  constexpr double small = 8; // Lines.
  constexpr double most_doublings = 6;
  std::vector<Point> points;
  std::int64_t lines = 0;
  const FileChange *build_file = nullptr;
  for (const FileChange *file : commit.files) {
    lines += is_test_data(file->path) ? 0 : std::ssize(file->lines);
    build_file = is_build_file(file->path) ? file : build_file;
  }
  if (const double doublings = std::log2(static_cast<double>(lines) / small); doublings > 0)
    points.push_back(
        {&signals::large, {count_of(lines, "line")}, std::min(doublings, most_doublings)});

  const FailureKind kind = clues.failure.kind;
  if (build_file && (kind == FailureKind::Configure || kind == FailureKind::Link))
    points.push_back({&signals::build_file_changed, {code_span(build_file->path)}});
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
