#include "server/triage/areas.h"

#include "server/triage/clues.h"
#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// A rule's function matches a qualified name that has it as whole components, so a class or a
/// namespace stands for all of its members.
bool has_function(const AreaRule &rule, const std::string &name) {
  std::vector<std::string> globs;
  globs.reserve(rule.functions.size());
  for (const std::string &function : rule.functions)
    globs.push_back("*::" + function + "::*");
  return matches_any(globs, "::" + name + "::");
}

/// Like has_function(), where no path is known: only a long name, spelled out, is enough.
bool names_function(const AreaRule &rule, std::string_view name) {
  return is_distinctive(name) && std::ranges::any_of(rule.functions, [&](const std::string &own) {
           return split(own, "::").back() == name;
         });
}

/// A path from a log starts anywhere; the rule's paths start at the top of the repository.
bool has_log_path(const AreaRule &rule, std::string path) {
  for (; !matches_any(rule.paths, path); path.erase(0, path.find('/') + 1))
    if (!has(path, "/"))
      return false;
  return true;
}

} // namespace

bool areas_need_functions(const std::vector<Area> &areas, const std::string &path) {
  return std::ranges::any_of(areas, [&](const Area &area) {
    return std::ranges::any_of(area.rules, [&](const AreaRule &rule) {
      return !is_test_data(path) && matches_any(rule.paths, path);
    });
  });
}

std::string rules_fingerprint(const std::vector<Area> &areas) {
  std::string text;
  for (const Area &area : areas)
    for (const AreaRule &rule : area.rules)
      text += fmt::format("{}: {}: {}\n", area.name, fmt::join(rule.paths, " "),
                          fmt::join(rule.functions, " "));
  return text;
}

std::vector<AreaTouch> find_touches(const std::vector<Area> &areas, const Changes &changes) {
  std::vector<AreaTouch> touches;
  for (const Area &area : areas)
    for (const FileChange &file : changes.files)
      for (const AreaRule &rule : area.rules) {
        if (!matches_any(rule.paths, file.path))
          continue;
        const bool whole_file = rule.functions.empty();
        if (whole_file && (file.functions.empty() || is_test_data(file.path))) {
          touches.push_back({area.name, file.path, ""});
          continue;
        }
        for (const std::string &function : file.functions)
          if (whole_file || has_function(rule, function))
            touches.push_back({area.name, file.path, function});
      }
  return touches;
}

std::vector<AreaTouch> find_possible_touches(const std::vector<Area> &areas,
                                             const Changes &changes) {
  std::vector<AreaTouch> touches = find_touches(areas, changes);
  for (const Area &area : areas)
    for (const AreaRule &rule : area.rules)
      for (const FileChange &file : changes.files)
        if (!file.read && !rule.functions.empty() && !is_test_data(file.path) &&
            matches_any(rule.paths, file.path))
          add_once(touches, {area.name, file.path, ""});
  return touches;
}

std::vector<std::string> area_names(const std::vector<AreaTouch> &touches) {
  std::vector<std::string> found;
  for (const AreaTouch &touch : touches)
    add_once(found, touch.area);
  return found;
}

std::vector<std::string> areas_of_failure(const std::vector<Area> &areas, const Failure &failure) {
  const std::string file = normalize_path(failure.file);
  const std::string test = test_path(failure);
  const auto holds = [&](const AreaRule &rule) {
    if (!rule.functions.empty())
      return std::ranges::any_of(failure.symbols, [&](const std::string &symbol) {
        return names_function(rule, last_name(symbol));
      });
    return has_log_path(rule, file) || std::ranges::any_of(rule.paths, [&](std::string glob) {
             const size_t folder = glob.find("test/"); // lit names a test from its suite's folder.
             return folder != std::string::npos && !test.empty() &&
                    matches_any({glob.erase(0, folder)}, "test/" + test);
           });
  };
  std::vector<std::string> found;
  for (const Area &area : areas)
    if (std::ranges::any_of(area.rules, holds))
      found.push_back(area.name);
  return found;
}

std::vector<AreaTouch> find_mentions(const std::vector<Area> &areas, std::string_view text) {
  std::vector<AreaTouch> mentions;
  for_each_name(text, [&](std::string_view name) {
    for (const Area &area : areas)
      for (const AreaRule &rule : area.rules)
        if (names_function(rule, name))
          add_once(mentions, {area.name, rule.paths.front(), std::string(name)});
  });
  return mentions;
}

} // namespace culprit
