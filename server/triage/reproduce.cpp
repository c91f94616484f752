#include "server/triage/reproduce.h"

#include "server/triage/local_options.h"
#include "server/triage/paths.h"
#include "server/triage/shell.h"
#include "server/triage/test_location.h"
#include "storage/records/text.h"

#include <fmt/format.h>

namespace culprit {
namespace {

using parsing::Text;
using parsing::Words;

/// The script and those of its arguments that are fit to show.
std::string script_of(const Words &command) {
  const auto is_script = [](Text word) {
    return parsing::ends_with_any(word, {".py", ".sh", ".bat", ".cmd"});
  };
  auto word = std::ranges::find_if(command, is_script);
  if (word == command.end() || word - command.begin() > 2 || !is_pastable(*word) ||
      parsing::ends_with_any(*word, {"/lit.py", "\\lit.py", "llvm-lit.py"}))
    return "";
  const std::string path = "/" + normalize_path(*word);
  const size_t zorg = path.rfind("/zorg/buildbot/");
  std::string script = shell_word(zorg == std::string::npos ? std::string(base_name(path))
                                                            : "llvm-zorg" + path.substr(zorg));
  const WorkerPaths nowhere("", {});
  for (bool after_secret = false; ++word != command.end();) {
    const bool secret = may_be_secret(*word);
    if (!secret && !after_secret && is_pastable(*word) && nowhere.localize(*word))
      script += " " + shell_word(*word);
    after_secret = secret && !has(*word, "=");
  }
  return script;
}

/// The last stage before the failure, unless the failure's paths or its step point at another.
const Stage *stage_of(const Failure &failure, const Recipe &recipe) {
  std::string command = failure.command;
  std::ranges::replace(command, '\\', '/');
  const Stage *best = nullptr;
  int best_score = 0;
  for (const Stage &stage : recipe.stages) {
    if (failure.log_line > 0 && stage.log_line > failure.log_line)
      break;
    // A compiler of an earlier stage may run in a later one, so only tests tell by their paths.
    const bool named = !failure.test.empty() && has(command, stage.worker_folder.substr(1) + "/");
    const bool here = stage.log_line == 0 && stage.worker_folder == recipe.folder;
    if (const int score = (here ? 2 : 0) + (named ? 1 : 0); score >= best_score) {
      best = &stage;
      best_score = score;
    }
  }
  return best;
}

/// The target that runs a runtime's tests. Those are configured by a build within the build, which
/// `llvm-lit` knows nothing of.
Text runtime_target(Text test) {
  static constexpr std::pair<Text, Text> targets[] = {
      {"compiler-rt/", "check-compiler-rt"}, {"libcxx/", "check-cxx"},
      {"libcxxabi/", "check-cxxabi"},        {"libunwind/", "check-unwind"},
      {"openmp/", "check-openmp"},           {"offload/", "check-offload"},
      {"flang-rt/", "check-flang-rt"}};
  for (const auto &[folder, target] : targets)
    if (test.starts_with(folder))
      return target;
  return "";
}

std::string filtered_run(Text name, Text target) {
  std::string pattern;
  for (const char c : name)
    pattern.append(has(R"(\.^$*+?()[]{}|)", {&c, 1}) ? "\\" : "") += c;
  return fmt::format("LIT_FILTER={} LIT_OPTS=--allow-empty-runs ninja -C build {}",
                     shell_word(pattern + "$"), target);
}

Words run_unit_test(const UnitTest &test) {
  if (test.program.empty() || !is_pastable(test.program + test.filter) ||
      base_name(test.program).starts_with('-'))
    return {};
  const std::string program = shell_word("build/" + test.program);
  return {"ninja -C build " + shell_word(base_name(test.program)),
          test.filter.empty() ? fmt::format("GTEST_TOTAL_SHARDS={} GTEST_SHARD_INDEX={} {}",
                                            test.shards, test.shard, program)
                              : program + " " + shell_word("--gtest_filter=" + test.filter)};
}

Words run_test(const Failure &failure, const std::string &test, bool configured) {
  const bool in_other_repository = failure.test.starts_with("test-suite :: ");
  if (in_other_repository || !is_pastable(failure.test) || !is_pastable(test))
    return {};
  if (const std::optional<UnitTest> unit = locate_unit_test(failure))
    return run_unit_test(*unit);
  const Text target = test.empty() ? "check-all" : runtime_target(test);
  if (!target.empty()) {
    const Text name = failure.test.empty() ? base_name(test) : path_in_suite(failure);
    return name.empty() ? Words() : Words{filtered_run(name, target)};
  }
  // lit reads "@file" as a file of arguments.
  const bool plain = is_name_char(test.front());
  const std::string lit = "build/bin/llvm-lit -v " + shell_word(plain ? test : "./" + test);
  return configured ? Words{"ninja -C build", lit} : Words{lit};
}

Words run_build(const Failure &failure, bool configured) {
  std::string target = failure.target;
  std::ranges::replace(target, '\\', '/');
  // The outer build has no name for a target of the runtimes' own.
  const bool usable = !target.empty() && is_name_char(target.front()) && !has(target, ":") &&
                      is_pastable(target) && !has(failure.command, "-bins/");
  if (usable)
    return {"ninja -C build " + shell_word(target)};
  return configured ? Words{"ninja -C build"} : Words();
}

Words run_failure(const Failure &failure, const std::string &test, bool configured) {
  if (!failure.test.empty() || !test.empty())
    return run_test(failure, test, configured);
  switch (failure.kind) {
  case FailureKind::Compile:
  case FailureKind::Link:
  case FailureKind::TableGen:
    return run_build(failure, configured);
  default:
    return failure.target.empty() ? Words() : run_build(failure, configured);
  }
}

} // namespace

Recipe make_recipe(const BuildSetup &setup, const HasPath &has_path) {
  return {.stages = plan_stages(setup.configures, has_path),
          .folder = setup.folder.empty() ? "" : resolve_path("", setup.folder),
          .script = script_of(setup.command)};
}

std::string reproduce_command(const Failure &failure, const std::string &test,
                              const Recipe &recipe) {
  if (failure.kind == FailureKind::Infra)
    return "";
  const Stage *stage = stage_of(failure, recipe);
  if (stage && stage->commands.empty()) // What failed is not built from this repository.
    return "";
  Words commands = stage ? stage->commands : Words();
  const Words run = run_failure(failure, test, stage != nullptr);
  if (run.empty() && failure.kind != FailureKind::Configure)
    commands.clear();
  commands.insert(commands.end(), run.begin(), run.end());

  Words lines;
  if (!recipe.script.empty())
    lines.push_back("# The builder runs the script " + recipe.script);
  if (stage && !stage->lost.empty() && !commands.empty())
    lines.push_back(
        fmt::format("# Without what is private to the worker in {}", fmt::join(stage->lost, ", ")));
  if (!commands.empty())
    lines.push_back(fmt::to_string(fmt::join(commands, " &&\n")));
  return fmt::to_string(fmt::join(lines, "\n"));
}

} // namespace culprit
