#include "server/triage/reach.h"

#include "server/triage/paths.h"
#include "server/triage/signals.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// Empty for a file outside the known projects.
std::string_view project_of(std::string_view path, const Layout &layout) {
  const std::string_view folder = path.substr(0, path.find('/'));
  const bool known =
      std::ranges::find(layout.projects, folder, &Project::name) != layout.projects.end();
  return known ? folder : "";
}

std::string_view backend_of(std::string_view path, const Layout &layout) {
  if (layout.backend_folder.empty() || !path.starts_with(layout.backend_folder + "/"))
    return "";
  path.remove_prefix(layout.backend_folder.size() + 1);
  const std::string_view folder = path.substr(0, path.find('/'));
  return contains(layout.backends, folder) ? folder : "";
}

/// Whether a file in a test folder lies beside the failing test, or in a folder around it.
bool is_above_test(std::string_view path, const Clues &clues) {
  const std::string_view folder = path.substr(0, path.rfind('/'));
  for (std::string_view test = clues.test; has(test, "/");)
    if (test = test.substr(0, test.rfind('/')); ends_with_path(folder, test))
      return true;
  return !is_test_data(folder); // The suite's own folder.
}

bool is_inert(const FileChange &file, const Clues &clues, const Layout &layout) {
  if (clues.failure.kind == FailureKind::Docs)
    return false;
  if (is_test_data(file.path))
    return !is_test_support(file.path) && !clues.compiled;
  if (is_unit_test(file.path))
    return !clues.compiled;
  return file.cosmetic || is_documentation(file.path) ||
         matches_any(layout.ignored_paths, file.path);
}

} // namespace

Reach reach_of(const FileChange &file, const Clues &clues, const Layout &layout) {
  if (is_failing_test(file.path, clues, layout) || is_test_input(file.path, clues))
    return {signals::own_project};
  if (is_inert(file, clues, layout) && (file.cosmetic || !same_file(clues.file, file.path)))
    return {signals::inert, true,
            "It changes only documentation, comments, other tests or files that no build uses."};

  const std::string_view project = project_of(file.path, layout);
  const bool placed = !project.empty() && !clues.projects.empty();
  if (placed && !contains(clues.needs, project))
    return {signals::other_project, true,
            fmt::format("It changes {}, which {} does not depend on.", code_span(project),
                        code_span(clues.projects.front()))};
  if (const std::string_view backend = backend_of(file.path, layout);
      !backend.empty() && clues.backends && !contains(*clues.backends, backend))
    return {signals::other_backend, true,
            fmt::format("It changes the {} backend, which this test does not run.",
                        code_span(backend))};
  if (is_test_data(file.path))
    return {is_above_test(file.path, clues) ? signals::own_project : signals::test_support, false,
            "It changes files that tests may share."};
  if (placed && !contains(clues.projects, project))
    return {signals::dependency, false,
            fmt::format("It changes {}, which the failing code depends on.", code_span(project))};
  return {signals::own_project};
}

bool is_failing_test(std::string_view path, const Clues &clues, const Layout &layout) {
  if (!ends_with_path(path, clues.test))
    return false;
  if (ends_with_path(clues.file, clues.test)) // The log gives the whole path.
    return same_file(clues.file, path);
  const std::string_view project = project_of(path, layout);
  return project.empty() || clues.projects.empty() || contains(clues.projects, project);
}

bool is_test_input(std::string_view path, const Clues &clues) {
  if (clues.test.empty() || !is_test_data(path))
    return false;
  const std::string_view name = base_name(path);
  const std::string_view folder = base_name(path.substr(0, path.size() - name.size() - 1));
  return has(clues.failure.command, fmt::format("/{}/{}", folder, name)) ||
         has(clues.failure.command, fmt::format("../{}", name));
}

bool needs_lines(const std::string &path, const Clues &clues, const Layout &layout) {
  return !reach_of({.path = path}, clues, layout).against &&
         (!is_test_data(path) || is_failing_test(path, clues, layout) ||
          is_test_input(path, clues) || same_file(clues.file, path));
}

} // namespace culprit
