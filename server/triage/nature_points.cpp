#include "server/triage/nature_points.h"

#include "server/triage/paths.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

/// Nearly anything breaks a build, but a test breaks when the behaviour of old code changes.
Point doubt_of_effect(const Reachable &commit, const Clues &clues) {
  if (is_build_error(clues.failure))
    return {};
  if (commit.changes().claims_no_effect)
    return {&signals::no_functional_change};
  return commit.changes().tidies && !commit.pointed_at ? Point{&signals::tidies} : Point{};
}

/// One that comes with sources mostly just lists them, which cannot break another file's compile.
bool build_files_matter(const Reachable &commit, const Failure &failure) {
  return failure.kind == FailureKind::Configure || failure.kind == FailureKind::Link ||
         (is_build_error(failure) &&
          std::ranges::all_of(commit.files, is_build_file, &FileChange::path));
}

bool only_adds_code(const Reachable &commit) {
  bool adds = false;
  for (const FileChange *file : commit.files) {
    if (is_test(file->path))
      continue;
    if (file->lines.empty() || !std::ranges::all_of(file->lines, &DiffLine::added))
      return false;
    adds = true;
  }
  return adds;
}

bool changes_code_and_tests(const Reachable &commit) {
  return !std::ranges::all_of(commit.files, is_test, &FileChange::path) &&
         std::ranges::any_of(commit.changes().files, is_test_data, &FileChange::path);
}

} // namespace

std::vector<Point> nature_points(const Reachable &commit, const Clues &clues) {
  std::vector<Point> points;
  if (const auto file = std::ranges::find_if(commit.files, is_build_file, &FileChange::path);
      file != commit.files.end() && build_files_matter(commit, clues.failure))
    points.push_back({&signals::build_file_changed, {code_span((*file)->path)}});
  if (const std::optional<Undo> &undo = commit.candidate->commit.undo; undo && !undo->fix)
    points.push_back({undo->reland ? &signals::reland : &signals::revert});
  if (commit.changes().enables)
    points.push_back({&signals::enables});
  if (commit.changes().extends)
    points.push_back({&signals::extends});
  if (changes_code_and_tests(commit))
    points.push_back({&signals::comes_with_tests});
  points.push_back(doubt_of_effect(commit, clues));
  if (!commit.pointed_at && only_adds_code(commit))
    points.push_back({&signals::only_adds});
  return points;
}

} // namespace culprit
