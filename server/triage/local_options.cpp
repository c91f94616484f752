#include "server/triage/local_options.h"

#include "server/triage/shell.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

using namespace parsing;

/// It changes how fast the worker builds, or where its results go, but not what they are.
bool serves_only_the_worker(Text name) {
  static const RE2 names(
      R"(.*_LAUNCHER|LLVM_CCACHE_.*|LLVM_PARALLEL_\w+_JOBS|\w+_PARALLEL_COMPILE_JOBS|LLVM_RAM_PER_.*|)"
      R"(CMAKE_JOB_POOL.*|CMAKE_INSTALL_PREFIX|CMAKE_MAKE_PROGRAM|LLVM_LIT_ARGS)");
  return RE2::FullMatch(name, names);
}

/// CMake looks such a program up on the PATH when it is given by name.
bool names_a_tool(Text name) {
  static const RE2 names(R"(CMAKE_\w+_COMPILER|LLVM_USE_LINKER)");
  return RE2::FullMatch(name, names);
}

std::string tool_name(Text name, Text path) {
  Text tool = base_name(path);
  if (name == "LLVM_USE_LINKER") // It takes "lld" for "ld.lld".
    consume(tool, "ld.");
  return std::string(tool);
}

/// Compiler flags without those that name a path of the worker.
std::string portable_flags(Text flags, const WorkerPaths &paths) {
  std::vector<std::string> kept;
  for (const Text flag : split(flags, " "))
    if (std::optional<std::string> local = paths.localize(flag))
      kept.push_back(std::move(*local));
    else if (!flag.starts_with('-') && !kept.empty() &&
             (starts_with_any(kept.back(), {"-i", "-Wl,-rpath"}) ||
              is_any(kept.back(),
                     {"-I", "-L", "-B", "-F", "--sysroot", "-rpath", "-resource-dir"})))
      kept.pop_back();
  std::string text;
  for (const std::string &flag : kept)
    text += (text.empty() ? "" : " ") + flag;
  return text;
}

} // namespace

bool may_be_secret(std::string_view text) {
  static const RE2 telling(
      R"((?i)secret|passw|passphrase|credential|bearer|apikey|://|\w@[\w-]+\.\w|)"
      R"((?:^|[^a-z])(?:token|key|auth|pwd|pw|cookie|user(?:name)?|login|hostname)(?:$|[^a-z])|)"
      R"((?:[_-]host|[_-]pass|token)(?:$|[=:])|\b(?:gh[pousr]|github_pat)_)",
      RE2::Latin1);
  static const RE2 long_run(R"(([A-Za-z0-9]{20,}))", RE2::Latin1);
  re2::StringPiece rest(text);
  for (re2::StringPiece run; RE2::FindAndConsume(&rest, long_run, &run);)
    if (std::count_if(run.begin(), run.end(), is_digit) >= 3)
      return true;
  return RE2::PartialMatch(text, telling);
}

LocalOption localize_option(std::string_view definition, const WorkerPaths &paths) {
  static const RE2 shape(R"((?s)(([\w.+-]{1,200})(?::[A-Za-z]+)?=)(.*))", RE2::Latin1);
  std::string start;
  std::string name;
  std::string value;
  if (!RE2::FullMatch(definition, shape, &start, &name, &value) || serves_only_the_worker(name))
    return {};
  if (!is_pastable(value))
    return {.lost = name};
  LocalOption option;
  if (const std::optional<std::string> local = paths.localize(value))
    option = {start + *local};
  else if (names_a_tool(name))
    option = {start + tool_name(name, value)};
  else
    option = {has(name, "_FLAGS") ? start + portable_flags(value, paths) : "", name};
  if (option.definition == start && !value.empty())
    option.definition.clear();
  return may_be_secret(option.definition) ? LocalOption{.lost = name} : option;
}

} // namespace culprit
