#include "server/triage/suite_points.h"

#include "server/triage/paths.h"
#include "server/triage/reach.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

/// "CodeGen" of "CodeGen/X86/a.ll". Empty where the folder does not limit what can break the test.
std::string_view top_folder(const Clues &clues) {
  return clues.compiled || clues.fresh_toolchain || !has(clues.test, "/")
             ? ""
             : parsing::before(clues.test, "/");
}

bool is_in_failing_project(const FileChange &file, const Clues &clues, const Layout &layout) {
  return clues.projects.empty() || contains(clues.projects, project_of(file, layout));
}

} // namespace

Point point_in_exercised_code(const Reachable &commit, const Clues &clues, const Layout &layout) {
  const std::string_view folder = top_folder(clues);
  if (folder.empty())
    return {};
  for (const Subsystem &subsystem : layout.subsystems) {
    if (!matches_any(subsystem.tests, clues.test))
      continue;
    for (const FileChange *file : commit.files)
      for (const std::string &sources : subsystem.folders)
        if (path_within(*file, sources) && is_in_failing_project(*file, clues, layout))
          return {&signals::exercised, {code_span(base_name(file->path)), code_span(folder)}};
  }
  return {};
}

Point point_in_other_tests(const Reachable &commit, const Clues &clues, const Layout &layout) {
  const std::string_view folder = top_folder(clues);
  if (folder.empty() || commit.pointed_at ||
      std::ranges::all_of(commit.files, is_test_data, &FileChange::path))
    return {};
  bool has_tests = false;
  for (const FileChange &file : commit.changes().files)
    if (is_test_data(file.path) && is_in_failing_project(file, clues, layout)) {
      if (is_under(file.path, {folder}))
        return {};
      has_tests = true;
    }
  return has_tests ? Point{&signals::tested_elsewhere, {code_span(folder)}} : Point{};
}

std::vector<const RunBy *> folders_not_run(std::string_view commands, const Clues &clues,
                                           const Layout &layout) {
  std::vector<const RunBy *> folders;
  if (!commands.empty() && !clues.fresh_toolchain)
    for (const RunBy &folder : layout.run_by)
      if (std::ranges::none_of(folder.marks,
                               [&](const std::string &mark) { return has(commands, mark); }))
        folders.push_back(&folder);
  return folders;
}

Point point_in_code_not_run(const Reachable &commit, const std::vector<const RunBy *> &not_run,
                            const Clues &clues, const Layout &layout) {
  if (commit.pointed_at)
    return {};
  const RunBy *example = nullptr;
  for (const FileChange *file : commit.files) {
    if (is_test(file->path))
      continue;
    const auto folder = std::ranges::find_if(
        not_run, [&](const RunBy *one) { return path_within(*file, one->name).has_value(); });
    if (folder == not_run.end() || !is_in_failing_project(*file, clues, layout))
      return {};
    example = *folder;
  }
  return example ? Point{&signals::seldom_run, {code_span(example->name)}} : Point{};
}

} // namespace culprit
