#include "server/triage/test_location.h"

#include "parsers/text/mask.h"
#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

using parsing::before;
using parsing::Text;

Text suite_of(const Failure &failure) { return before(failure.test, " :: "); }

/// The folders that a suite of this name has in llvm-project, and had before that.
std::vector<std::string> folders_of_suite(const Failure &failure) {
  static constexpr std::pair<Text, Text> irregular[] = {
      {"Clangd", "clang-tools-extra/clangd/test"},
      {"Clang Tools", "clang-tools-extra/test"},
      {"lldb-api", "lldb/test/API"},
      {"lldb-shell", "lldb/test/Shell"},
      {"lit", "llvm/utils/lit/tests"},
      {"cross-project-tests", "cross-project-tests"},
      {"libomp", "openmp/runtime/test"},
      {"libomptarget", "offload/test"},
      {"llvm-libc++abi", "libcxxabi/test"},
      {"llvm-libc++", "libcxx/test"},
      {"llvm-libunwind", "libunwind/test"}};
  const Text suite = suite_of(failure);
  const Text runtime = runtime_of_suite(failure);
  std::string folder =
      runtime.empty() ? lowercase(suite) + "/test" : "compiler-rt/test/" + std::string(runtime);
  for (const auto &[name, path] : irregular)
    if (suite == name || (name.starts_with("llvm-") && suite.starts_with(std::string(name) + "-")))
      folder = path;
  return {folder, std::string(parsing::after(folder, "/"))};
}

/// The paths in the failure that end in `end`, likeliest first.
std::vector<std::string> paths_ending_in(const Failure &failure, const std::string &end) {
  std::vector<std::string> paths;
  const auto consider = [&](Text path) {
    if (!path.ends_with(base_name(end)))
      return;
    if (std::string normal = normalize_path(path); normal != end && ends_with_path(normal, end))
      add_once(paths, std::move(normal));
  };
  consider(failure.file);
  if (!failure.checks.empty())
    consider(failure.checks.front().file);
  const auto separates = [](char c) { return has(" \"'=<>|", {&c, 1}); };
  for (Text rest = failure.command; !rest.empty(); parsing::consume_while(rest, separates))
    consider(parsing::consume_while(rest, std::not_fn(separates)));
  return paths;
}

std::string folder_of_unit_tests(const Failure &failure) {
  static const RE2 in_command(R"(((?:[/\\]tools[/\\]\S+?)?[/\\]unittests)[/\\])", RE2::Latin1);
  const Text suite = suite_of(failure);
  if (suite == "LLVM-Unit")
    return "unittests";
  if (suite == "Clangd Unit Tests")
    return "tools/clang/tools/extra/clangd/unittests";
  if (suite == "Extra Tools Unit Tests")
    return "tools/clang/tools/extra/unittests";
  if (const std::string project = lowercase(suite); parsing::is_any(
          project, {"clang-unit", "mlir-unit", "lld-unit", "lldb-unit", "flang-unit", "bolt-unit"}))
    return "tools/" + std::string(before(project, "-")) + "/unittests";
  std::string folder;
  return RE2::PartialMatch(failure.command, in_command, &folder) &&
                 folder.size() > Text("/unittests").size()
             ? normalize_path(folder)
             : "";
}

} // namespace

std::string_view path_in_suite(const Failure &failure) {
  const size_t last = failure.test.rfind(" :: ");
  return last == std::string::npos ? Text() : Text(failure.test).substr(last + 4);
}

std::string_view runtime_of_suite(const Failure &failure) {
  static constexpr std::pair<Text, Text> runtimes[] = {
      {"AddressSanitizer", "asan"},     {"DataFlowSanitizer", "dfsan"},
      {"HWAddressSanitizer", "hwasan"}, {"LeakSanitizer", "lsan"},
      {"MemorySanitizer", "msan"},      {"SanitizerCommon", "sanitizer_common"},
      {"ThreadSanitizer", "tsan"},      {"UBSan", "ubsan"},
      {"MemProfiler", "memprof"},       {"Profile", "profile"},
      {"libFuzzer", "fuzzer"},          {"cfi", "cfi"}};
  for (const auto &[suite, folder] : runtimes)
    if (failure.test.starts_with(suite))
      return folder;
  return "";
}

std::string locate_test(const Failure &failure, const HasPath &has_path) {
  const std::string end = normalize_path(path_in_suite(failure));
  if (end.empty()) { // An excerpt may lack the test's name.
    const bool in_test =
        failure.kind == FailureKind::FileCheck || failure.kind == FailureKind::Verify;
    if (!in_test)
      return "";
    const std::string portable = parsing::portable_path(failure.file);
    return find_in_repository(failure.file, has_path)
        .value_or(has(portable, "/test/") ? portable : "");
  }
  const std::vector<std::string> paths = paths_ending_in(failure, end);
  const std::vector<std::string> folders = folders_of_suite(failure);
  if (has_path(folders.front() + "/" + end))
    return folders.front() + "/" + end;
  for (const std::string &path : paths)
    if (const auto found = find_in_repository(path, has_path); found && found->size() >= end.size())
      return *found;
  if (has_path(folders.back() + "/" + end))
    return folders.back() + "/" + end;
  for (const std::string &path : paths)
    if (std::string portable = parsing::portable_path(path); portable.size() > end.size())
      return portable;
  const bool well_known =
      parsing::is_any(before(folders.front(), "/"),
                      {"llvm", "clang", "clang-tools-extra", "lld", "lldb", "mlir", "flang", "bolt",
                       "polly", "libcxx", "libcxxabi", "libunwind", "openmp", "offload"});
  return well_known ? folders.front() + "/" + end : "";
}

std::optional<UnitTest> locate_unit_test(const Failure &failure) {
  // "ADT/./ADTTests/" and then "Suite/Case", "Suite.Case" or "6/14".
  static const RE2 name(R"(((?:[^/]+/)*?)(?:\./)?([^/]+Tests?)(?:\.exe)?/(.+))", RE2::Latin1);
  static const RE2 dotted(R"(((?:[^/]+/)*?)\./([^/]+?)(?:\.exe)?/(.+))", RE2::Latin1);
  static const RE2 shard(R"((\d+)/(\d+))");
  static const RE2 filter(R"(--gtest_filter=(\S+))", RE2::Latin1);
  const Text path = path_in_suite(failure);
  std::string folder;
  std::string program;
  std::string rest;
  if (!has(lowercase(suite_of(failure)), "unit") ||
      (!RE2::FullMatch(path, dotted, &folder, &program, &rest) &&
       !RE2::FullMatch(path, name, &folder, &program, &rest)))
    return std::nullopt;
  UnitTest test;
  if (const std::string top = folder_of_unit_tests(failure); !top.empty())
    test.program = top + "/" + normalize_path(folder + program);
  if (RE2::PartialMatch(failure.command, filter, &test.filter) ||
      RE2::FullMatch(rest, shard, &test.shard, &test.shards))
    return test;
  // lit joins the suite and the case with a slash, and a parameter's number follows another.
  test.filter = rest;
  size_t joint = rest.rfind('/');
  if (joint != std::string::npos && joint > 0 && parsing::is_digit(rest[joint + 1]))
    joint = rest.rfind('/', joint - 1);
  if (!has(rest, ".") && joint != std::string::npos)
    test.filter[joint] = '.';
  return test;
}

} // namespace culprit
