#include "parsers/readers/build_output.h"

#include "parsers/layout/build_lines.h"
#include "parsers/readers/compiler.h"
#include "parsers/readers/crash.h"
#include "parsers/readers/custom.h"
#include "parsers/readers/generators.h"
#include "parsers/readers/infra.h"
#include "parsers/readers/linker.h"
#include "parsers/readers/sanitizer.h"
#include "parsers/readers/unittest.h"
#include "parsers/signature.h"

#include <fmt/core.h>

#include <map>

namespace culprit::parsing {
namespace {

bool runs_tablegen(Text command) {
  static const Pattern tablegen(R"((?:^|&& |: )\S*-tblgen[\w.-]*"? )");
  return contains(command, "-tblgen") && tablegen.found_in(command);
}

/// What a target does, for when its command says nothing more.
FailureKind kind_of_target(Text target, Text command) {
  const Text name = base_name(target);
  if (ends_with_any(name, {".o", ".obj", ".bc", ".pch", ".gch", ".pcm", ".mod"}))
    return FailureKind::Compile;
  if (runs_tablegen(command) || (name.ends_with(".inc") && command.empty()))
    return FailureKind::TableGen;
  if (name.starts_with("docs-") || contains(command, "sphinx-build"))
    return FailureKind::Docs;
  if (name == "build.ninja" || name.ends_with("-configure"))
    return FailureKind::Configure;
  if (name.starts_with("check") ||
      contains_any(command, {"llvm-lit", "lit.py", "lit: ", ".py:", ".cfg:"}))
    return FailureKind::Test;
  if (command.starts_with(": && ") || contains_any(name, {".so.", ".__build__"}) ||
      ends_with_any(name, {".so", ".a", ".dylib", ".dll", ".exe", ".lib", "Tests"}) ||
      starts_with_any(target, {"bin/", "bin\\"}))
    return FailureKind::Link;
  return contains_any(name, {".test.", "_test"}) ? FailureKind::UnitTest : FailureKind::Compile;
}

/// Whether the target's command is itself a build or a test run.
bool is_wrapper(Text target, Text command) {
  return base_name(target).starts_with("check") || contains(target, "-stamps") ||
         is_any(base_name(target), {"all", "build.ninja", "runtimes", "builtins"}) ||
         contains_any(command, {" --build ", "llvm-lit", "lit.py"});
}

/// MSBuild mixes the messages of several links, and ends each with its project.
std::vector<Failure> read_links(Lines lines) {
  std::map<Text, std::vector<Line>> projects;
  for (const Line &line : lines)
    if (const Text project = msbuild_project(line.text); line.has(clue::Link) && !project.empty())
      projects[project].push_back(line);
  std::vector<Failure> links;
  for (const auto &[project, own] : projects)
    if (auto link = read_linker(own)) {
      link->target = project;
      links.push_back(std::move(*link));
    }
  std::ranges::sort(links, {}, &Failure::log_line);
  if (auto link = links.empty() ? read_linker(lines) : std::nullopt)
    links.push_back(std::move(*link));
  return links;
}

/// The failures that the lines themselves explain, by precedence.
std::vector<Failure> read_causes(Lines lines, const ParseOptions &options, bool known_failed) {
  const auto alone = [](std::optional<Failure> failure) {
    return failure ? std::vector{std::move(*failure)} : std::vector<Failure>();
  };
  std::vector<Failure> failures =
      alone(first_of([&] { return read_custom(lines, options.rules); },
                     [&] { return read_infra(lines, clue::Disk | clue::Memory | clue::Machine); },
                     [&] { return read_sanitizer(lines); }, [&] { return read_crash(lines); },
                     [&] { return read_unittest(lines); }));
  if (!failures.empty())
    return failures;
  failures = read_cmake(lines);
  if (!failures.empty()) {
    auto download = read_infra(lines, clue::Network);
    return download ? alone(std::move(download)) : failures;
  }
  failures = read_diagnostics(lines, clue::Error);
  for (Failure &link : read_links(lines))
    if (failures.empty() || !link.cause.empty())
      failures.push_back(std::move(link));
  if (failures.empty())
    failures = read_sphinx(lines, known_failed);
  if (!failures.empty())
    return failures;
  return alone(first_of([&] { return read_infra(lines, clue::Network | clue::Checkout); },
                        [&] { return read_machine_code_dump(lines); },
                        [&] { return read_bare_stack(lines); }));
}

Failure read_unexplained(Lines lines, const Line *key, Text target, Text command, size_t lead) {
  Failure failure = failure_at(kind_of_target(target, command), lines, key, lead);
  failure.summary = cite(target.empty() ? key->text : target) + " failed";
  if (const Line *complaint = find_complaint(lines)) {
    explain_by(failure, *complaint);
    if (failure.kind != FailureKind::UnitTest) {
      failure = failure_at(failure.kind, lines, complaint, 4);
      explain_by(failure, *complaint);
    }
  }
  return failure;
}

/// A TableGen step that crashes is still a TableGen failure, at the build tool's line.
void blame_tablegen(Failure &failure, const Line *tool_line) {
  if (failure.kind == FailureKind::Crash) {
    failure.summary = "TableGen: " + failure.summary;
    if (tool_line && failure.file.empty()) {
      failure.key_line = tool_line->raw;
      failure.log_line = tool_line->number;
    }
  }
  if (failure.kind == FailureKind::Crash || failure.kind == FailureKind::Compile)
    failure.kind = FailureKind::TableGen;
}

void attribute(std::vector<Failure> &failures, Text target, Text command) {
  for (Failure &failure : failures) {
    if (failure.target.empty())
      failure.target = target;
    failure.command = command;
    sign(failure);
  }
}
} // namespace

BuildReading read_edge(std::vector<Line> lines, const ParseOptions &options) {
  const Text target = parse_failed_edge(lines[0].text).value_or(Text());
  Text command = parse_failed_job(lines[0].text).value_or(Text());
  // Ninja prints the command next, but people often leave it out of a paste.
  if (command.empty() && lines.size() > 1 && !lines[1].has(clue::Error | clue::Warning) &&
      (lines[1].text.starts_with(": && ") ||
       contains_any(lines[1].text, {" -o ", " && ", " -c "}) ||
       (!lines[1].has(~clue::Command) && lines[1].text.size() > 8))) {
    command = lines[1].text;
    lines[1].clues = clue::Command;
  }
  BuildReading reading{read_causes(lines, options, true)};
  if (reading.failures.empty() && lines[0].text.starts_with("FAILED: [code=137] "))
    reading.failures = {read_killed(lines, lines.data())};
  if (reading.failures.empty() && !find_complaint(lines))
    reading.failures = read_diagnostics(lines, clue::Warning);
  if (reading.failures.empty()) {
    reading.failures = {read_unexplained(lines, lines.data(), target, command, 0)};
    reading.secondary = is_wrapper(target, command);
  }
  if (kind_of_target(target, command) == FailureKind::TableGen)
    for (Failure &failure : reading.failures)
      blame_tablegen(failure, lines.data());
  const bool target_is_cut = lines[0].cut && lines[0].text.ends_with(target);
  attribute(reading.failures, target_is_cut ? Text() : target, command);
  return reading;
}

BuildReading read_loose(Lines lines, const ParseOptions &options) {
  const Line *recipe = find_line(lines, clue::Recipe, [](const Line &line) {
    return parse_failed_recipe(line.text).has_value();
  });
  const Text target = recipe ? *parse_failed_recipe(recipe->text) : Text();
  BuildReading reading{read_causes(lines, options, recipe != nullptr)};
  if (reading.failures.empty()) {
    reading.secondary = true;
    static const Pattern fatal(R"(^ninja: (?:error|fatal): |: \*\*\* No rule to make|error MSB\d|)"
                               R"(^(?:\S*lit(?:\.py)?: \S+|\S+\.(?:py|cfg):\d+:) fatal: |)"
                               R"(^\S*(?:clang|gcc|g\+\+|c\+\+|cc1|flang)\S*: (?:fatal )?error: )");
    if (const Line *key = recipe ? recipe : find_match(lines, clue::Trouble | clue::Recipe, fatal))
      reading.failures = {read_unexplained(lines, key, target, recipe ? Text() : key->text, 8)};
  } else if (reading.failures.size() == 1) {
    // Transfers are retried, and under `make -j` the driver's last word may stand apart.
    const Failure &only = reading.failures.front();
    reading.secondary = is_any(only.cause, {"network", "checkout"}) ||
                        (only.kind == FailureKind::Link && only.cause.empty());
  }
  if (find_line(lines, clue::Crash, [](const Line &line) {
        return contains(line.text, "Program arguments: ") && runs_tablegen(line.text);
      }))
    for (Failure &failure : reading.failures)
      blame_tablegen(failure, recipe);
  attribute(reading.failures, target, {});
  return reading;
}

std::vector<Failure> read_warnings(Lines lines) {
  std::vector<Failure> failures = read_diagnostics(lines, clue::Warning);
  if (failures.empty())
    failures = read_sphinx(lines, true);
  attribute(failures, {}, {});
  return failures;
}

} // namespace culprit::parsing
