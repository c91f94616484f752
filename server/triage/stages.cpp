#include "server/triage/stages.h"

#include "server/triage/local_options.h"
#include "server/triage/shell.h"
#include "storage/records/text.h"

#include <fmt/format.h>

#include <map>

namespace culprit {
namespace {

using namespace parsing;

/// A run of CMake with its arguments told apart, and its folders resolved.
struct Run {
  std::string folder, build, install;
  std::string checkout;              ///< The top of the worker's sources.
  std::optional<std::string> source; ///< Below that; nothing if it is another repository's.
  Words caches, definitions;
};

/// The values of each flag that takes one. Words that belong to no flag are under "".
std::map<std::string, Words> sort_arguments(const Words &arguments) {
  std::map<std::string, Words> values;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Text word = arguments[i];
    const bool short_flag = starts_with_any(word, {"-S", "-B", "-C", "-D", "-U", "-G", "-T", "-A"});
    if (short_flag && word.size() > 2)
      values[std::string(word.substr(0, 2))].emplace_back(parsing::trim(word.substr(2)));
    else if ((short_flag || is_any(word, {"--preset", "--toolchain", "--install-prefix"})) &&
             i + 1 < arguments.size())
      values[std::string(word)].push_back(arguments[++i]);
    else if (!word.starts_with('-'))
      values[""].emplace_back(word);
  }
  return values;
}

std::optional<std::string> source_in_repository(const std::string &source,
                                                const HasPath &has_path) {
  if (std::optional<std::string> found = find_in_repository(source, has_path, "/CMakeLists.txt"))
    return found;
  if (has_path("CMakeLists.txt"))
    return "";
  const Text name = base_name(source); // The clone may lack its trees.
  return is_any(name, {"llvm", "runtimes"}) ? std::optional(std::string(name)) : std::nullopt;
}

Run read_run(const Configure &configure, size_t index, const HasPath &has_path) {
  std::map<std::string, Words> values = sort_arguments(configure.arguments);
  const std::string build = values["-B"].empty() ? "." : values["-B"].back();
  Run run{.folder = configure.folder, .caches = values["-C"], .definitions = values["-D"]};
  if (run.folder.empty()) {
    // A script does not say where it is, but CMake says where it wrote to.
    const std::string written = resolve_path("", configure.written_to);
    Text folder = written;
    const bool known = !configure.written_to.empty() &&
                       (build == "." || consume_suffix(folder, resolve_path("", build)));
    run.folder = known ? std::string(folder) : fmt::format("/unknown/worker/builder/{}", index);
  }
  run.build = resolve_path(run.folder, configure.written_to.empty() ? build : configure.written_to);
  for (const Text definition : run.definitions)
    if (before(before(definition, "="), ":") == "CMAKE_INSTALL_PREFIX")
      run.install = resolve_path(run.folder, after(definition, "="));
  for (const std::string &file : values["--toolchain"])
    run.definitions.push_back("CMAKE_TOOLCHAIN_FILE=" + file);

  const Words &sources = values["-S"].empty() ? values[""] : values["-S"];
  const std::string source = resolve_path(run.folder, sources.empty() ? "." : sources.back());
  if (!sources.empty() && is_pastable(source))
    run.source = source_in_repository(source, has_path);
  if (run.source)
    run.checkout =
        source.substr(0, source.size() - run.source->size() - (run.source->empty() ? 0 : 1));
  return run;
}

class Planner {
public:
  Planner(const std::vector<Run> &runs, size_t last) : runs_(runs), last_(last) {}

  Stage plan() {
    Stage stage{.worker_folder = runs_[last_].build};
    if (!runs_[last_].source)
      return stage;
    std::vector<std::string> backwards = {configure(last_, false, stage)};
    std::string later = backwards.back();
    for (size_t index = last_; index-- > 0;) {
      const std::string used = "\"$PWD\"";
      const auto is_used = [&](const std::string &folder) {
        return has(later, used + "/" + folder) || has(later, used + "'/" + folder);
      };
      if (!is_used(folder_of(index)))
        continue;
      const bool installs = is_used(folder_of(index) + "/install");
      backwards.push_back("ninja -C " + folder_of(index) + (installs ? " install" : ""));
      backwards.push_back(configure(index, installs, stage));
      later += backwards.back();
    }
    stage.commands.assign(backwards.rbegin(), backwards.rend());
    return stage;
  }

private:
  std::string folder_of(size_t index) const {
    return index == last_ ? "build" : fmt::format("build-stage{}", index + 1);
  }

  WorkerPaths paths_for(size_t index) const {
    std::vector<FolderPair> pairs; // The first of equals wins, so the newest stage comes first.
    for (size_t earlier = index + 1; earlier-- > 0;) {
      const Run &run = runs_[earlier];
      if (run.source)
        pairs.push_back({run.build, folder_of(earlier)});
      if (run.source && !run.install.empty() && earlier < index)
        pairs.push_back({run.install, folder_of(earlier) + "/install"});
    }
    if (!runs_[index].checkout.empty())
      pairs.push_back({runs_[index].checkout, ""});
    return {runs_[index].folder, std::move(pairs)};
  }

  std::string configure(size_t index, bool installs, Stage &stage) const {
    const Run &run = runs_[index];
    const WorkerPaths paths = paths_for(index);
    const bool plain = !run.source->empty() && !run.source->starts_with('-');
    Words words = {
        "cmake", "-S",   plain ? *run.source : "./" + *run.source, "-B", folder_of(index),
        "-G",    "Ninja"};
    for (const std::string &definition : run.definitions) {
      const LocalOption option = localize_option(definition, paths);
      if (!option.definition.empty())
        words.push_back("-D" + option.definition);
      if (!option.lost.empty())
        add_once(stage.lost, option.lost);
    }
    if (installs)
      words.push_back(
          fmt::format("-DCMAKE_INSTALL_PREFIX={}/{}/install", checkout_mark, folder_of(index)));
    for (const std::string &cache : run.caches) // Last, since a cache file may read the options.
      if (const auto local = is_pastable(cache) ? paths.localize_path(cache) : std::nullopt)
        words.insert(words.end(), {"-C", *local});
      else
        add_once(stage.lost, std::string("-C"));
    std::ranges::transform(words, words.begin(), shell_word);
    return fmt::to_string(fmt::join(words, " "));
  }

  const std::vector<Run> &runs_;
  size_t last_;
};

} // namespace

std::vector<Stage> plan_stages(const std::vector<Configure> &configures, const HasPath &has_path) {
  std::vector<Run> runs;
  std::vector<Stage> stages;
  for (const Configure &configure : configures) {
    runs.push_back(read_run(configure, runs.size(), has_path));
    stages.push_back(Planner(runs, runs.size() - 1).plan());
    stages.back().log_line = configure.log_line;
  }
  return stages;
}

} // namespace culprit
