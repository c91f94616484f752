#include "server/triage/reach.h"

#include "server/triage/log_words.h"
#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::string_view first_folder(std::string_view path) {
  return has(path, "/") ? parsing::before(path, "/") : "";
}

std::string_view backend_of(const FileChange &file, const Layout &layout) {
  const std::string_view folder =
      first_folder(path_within(file, layout.backend_folder).value_or(""));
  return contains(layout.backends, folder) ? folder : "";
}

std::string_view component_of(const FileChange &file, const Layout &layout) {
  for (std::string_view folder : layout.components) {
    const bool each = parsing::consume_suffix(folder, "/*");
    if (const std::optional<std::string_view> rest = path_within(file, folder))
      return each ? first_folder(*rest) : base_name(folder);
  }
  return "";
}

/// Whether a file in a test folder lies beside the failing test, or in a folder around it.
bool is_above_test(std::string_view path, const Clues &clues) {
  const std::string_view folder = path.substr(0, path.rfind('/'));
  for (std::string_view test = clues.test; has(test, "/");)
    if (test = test.substr(0, test.rfind('/')); ends_with_path(folder, test))
      return true;
  return !is_test_data(folder); // The suite's own folder.
}

/// Whether a file in a test folder can go into a unit test, or into how that is run. Projects
/// without a folder "unittests" keep those sources among their other tests.
bool serves_unit_tests(std::string_view path, const Clues &clues) {
  const bool kept_apart = is_unit_test(clues.file) || has(test_suite(clues.failure), "Unit");
  return is_build_file(path) || is_unit_test(path) || is_under(path, {"lib", "Unit", "unit"}) ||
         (!kept_apart && (is_translation_unit(path) || is_header(path)));
}

bool is_inert(const FileChange &file, const Clues &clues, const Layout &layout) {
  if (clues.failure.kind == FailureKind::Docs)
    return false;
  if (is_test_data(file.path) && is_unit_test_failure(clues.failure))
    return !serves_unit_tests(file.path, clues);
  if (is_test_data(file.path))
    return !is_test_support(file.path) && !clues.compiled;
  if (is_unit_test(file.path))
    return !clues.compiled;
  return file.cosmetic || is_documentation(file.path) ||
         matches_any(layout.ignored_paths,
                     file.sole_project.empty() ? file.path : file.sole_project + "/" + file.path);
}

/// A compiler's error in one source file cannot come from another, unless that went into the
/// compiler or into a generator.
bool is_compiled_apart(const FileChange &file, const Clues &clues, const Layout &layout) {
  const Failure &failure = clues.failure;
  return failure.kind == FailureKind::Compile && failure.test.empty() && !clues.fresh_toolchain &&
         !clues.file.empty() && !clues.file.ends_with(".inc") && is_translation_unit(file.path) &&
         project_of(file, layout) == clues.file_project &&
         !matches_any(layout.generators, file.path);
}

/// One of LLDB's tests in Python, which builds and debugs the program in its own folder.
bool is_api_test(std::string_view path) {
  return base_name(path).starts_with("Test") && path.ends_with(".py");
}

/// Whether the failure would name no backend even if one were at fault.
bool runs_any_backend(const Clues &clues) {
  return clues.fresh_toolchain || is_under(clues.test, {"Generic"}) ||
         has(clues.failure.key_line, "error in backend");
}

Reach reach(const Signal &signal, std::string_view subject = "") {
  return {&signal, signal.strength == Strength::Against, subject};
}

} // namespace

std::string_view project_of(const FileChange &file, const Layout &layout) {
  const std::string_view path = file.sole_project.empty() ? file.path : file.sole_project;
  const auto found =
      std::ranges::find(layout.projects, path.substr(0, path.find('/')), &Project::name);
  return found == layout.projects.end() ? std::string_view() : found->name;
}

std::optional<std::string_view> path_within(const FileChange &file, std::string_view folder) {
  using parsing::consume;
  std::string_view path = file.path;
  if (!file.sole_project.empty() && !(consume(folder, file.sole_project) && consume(folder, "/")))
    return std::nullopt;
  return consume(path, folder) && consume(path, "/") ? std::optional(path) : std::nullopt;
}

Reach reach_of(const FileChange &file, const Clues &clues, const Layout &layout) {
  if (is_failing_test(file, clues, layout) || is_test_input(file.path, clues))
    return reach(signals::own_project);
  const bool failing = same_file(clues.file, file.path);
  if (is_inert(file, clues, layout) && (file.cosmetic || !failing))
    return reach(signals::inert);

  const std::string_view project = project_of(file, layout);
  const bool placed = !project.empty() && !clues.projects.empty();
  if (placed && !contains(clues.needs, project))
    return reach(signals::other_project, project);
  const std::string_view backend = backend_of(file, layout);
  if (!backend.empty() && clues.backends && !contains(*clues.backends, backend))
    return reach(signals::other_backend, backend);
  const bool foreign = placed && !contains(clues.projects, project);
  if (is_test_data(file.path))
    return reach(failing || (!foreign && is_above_test(file.path, clues)) ? signals::own_project
                                                                          : signals::test_support);
  if (failing || is_named(file.path, clues))
    return reach(signals::own_project);
  if (is_compiled_apart(file, clues, layout))
    return reach(signals::not_included);
  if (foreign)
    return reach(signals::dependency, project);
  if (!backend.empty() && !contains(clues.named_backends, backend) && !runs_any_backend(clues))
    return reach(signals::unnamed_backend, backend);
  if (const std::string_view component = component_of(file, layout);
      !component.empty() && !mentions(clues, component) && !has(clues.text, component))
    return reach(signals::unnamed_component, component);
  return reach(signals::own_project);
}

Point point_of(const Reach &reach, const Clues &clues) {
  Point point{reach.signal};
  if (!reach.subject.empty())
    point.details.push_back(code_span(reach.subject));
  if (point.is(signals::other_project))
    point.details.push_back(code_span(clues.projects.front()));
  return point;
}

bool is_failing_test(const FileChange &file, const Clues &clues, const Layout &layout) {
  if (!ends_with_path(file.path, clues.test))
    return false;
  if (ends_with_path(clues.file, clues.test)) // The log gives the whole path.
    return same_file(clues.file, file.path);
  const std::string_view project = project_of(file, layout);
  return project.empty() || clues.projects.empty() || contains(clues.projects, project);
}

bool is_failing_test(std::string_view path, const Clues &clues, const Layout &layout) {
  return ends_with_path(path, clues.test) &&
         is_failing_test(FileChange{.path = std::string(path)}, clues, layout);
}

bool is_named(std::string_view path, const Clues &clues) {
  const std::string_view name = base_name(path);
  return std::ranges::any_of(clues.files, [&](const std::string &named) {
    return named.ends_with(name) && same_file(named, path);
  });
}

bool is_other_file(const FileChange &file, const Clues &clues) {
  return !same_file(clues.file, file.path) && !is_named(file.path, clues) &&
         (!clues.file.empty() || std::ranges::any_of(clues.files, is_translation_unit));
}

bool is_test_input(std::string_view path, const Clues &clues) {
  if (clues.test.empty() || !is_test_data(path))
    return false;
  const std::string_view name = base_name(path);
  if (is_api_test(clues.test) && !is_api_test(path) &&
      ends_with_path(folder_of(path), folder_of(clues.test)))
    return true;
  const std::string_view folder = base_name(path.substr(0, path.size() - name.size() - 1));
  return has(clues.failure.command, fmt::format("/{}/{}", folder, name)) ||
         has(clues.failure.command, fmt::format("../{}", name));
}

bool needs_lines(const FileChange &file, const Clues &clues, const Layout &layout) {
  return (!is_test_data(file.path) || is_failing_test(file, clues, layout) ||
          is_test_input(file.path, clues) || same_file(clues.file, file.path)) &&
         !reach_of(file, clues, layout).against;
}

} // namespace culprit
