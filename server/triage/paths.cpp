#include "server/triage/paths.h"

#include "parsers/text/mask.h"

#include <fmt/format.h>
#include <fnmatch.h>

namespace culprit {

using parsing::ends_with_any;

bool is_under(std::string_view path, std::initializer_list<std::string_view> folders) {
  for (size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/')) {
    if (contains(folders, path.substr(0, end)))
      return true;
    path.remove_prefix(end + 1);
  }
  return false;
}

bool matches_any(const std::vector<std::string> &globs, const std::string &text) {
  return std::ranges::any_of(
      globs, [&](const std::string &glob) { return fnmatch(glob.c_str(), text.c_str(), 0) == 0; });
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view without_extension(std::string_view path) {
  return path.substr(0, path.find('.', path.rfind('/') + 2));
}

std::string normalize_path(std::string_view path) {
  return fmt::to_string(fmt::join(parsing::path_parts(path), "/"));
}

bool ends_with_path(std::string_view path, std::string_view end) {
  return !end.empty() && path.ends_with(end) &&
         (path.size() == end.size() || path[path.size() - end.size() - 1] == '/');
}

bool same_file(std::string_view log_path, std::string_view repository_path) {
  if (log_path == "CMakeLists.txt" || repository_path == "CMakeLists.txt")
    return log_path == repository_path; // Every folder has one.
  return ends_with_path(log_path, repository_path) || ends_with_path(repository_path, log_path);
}

bool is_test_data(std::string_view path) {
  return is_under(path, {"test", "tests", "lit_tests"}) || path.starts_with("lit/");
}

bool is_unit_test(std::string_view path) { return is_under(path, {"unittests"}); }

bool is_test(std::string_view path) { return is_test_data(path) || is_unit_test(path); }

bool is_test_support(std::string_view path) {
  return base_name(path).starts_with("lit.") || is_under(path, {"Inputs", "support", "lib"}) ||
         ends_with_any(path, {".h", ".inc", ".def", ".py", ".sh", ".cmake", "CMakeLists.txt"});
}

bool is_documentation(std::string_view path) {
  const std::string_view name = base_name(path);
  return (is_under(path, {"docs", "doc", "www"}) && !is_under(path, {"src", "lib"})) ||
         ends_with_any(name, {".md", ".rst"}) ||
         parsing::starts_with_any(name, {"README", "LICENSE", "CREDITS"});
}

bool is_build_file(std::string_view path) {
  return ends_with_any(path, {"CMakeLists.txt", ".cmake", ".cmake.in", "LLVMBuild.txt", ".mk"}) ||
         base_name(path).starts_with("Makefile");
}

bool is_header(std::string_view path) {
  return ends_with_any(path, {".h", ".hpp", ".inc", ".def"}) || is_under(path, {"include"});
}

bool is_translation_unit(std::string_view path) {
  return ends_with_any(path, {".cpp", ".cc", ".c", ".cxx", ".m", ".mm"});
}

} // namespace culprit
