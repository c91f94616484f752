#include "server/bisect/paste.h"

#include "server/triage/shell.h"
#include "storage/records/text.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Turns "a &&\nb &&\ntest" into a script that speaks `git bisect run`'s statuses.
std::string probe_script(std::string_view reproduce) {
  while (reproduce.starts_with('#'))
    reproduce = parsing::after(reproduce, "\n");
  if (reproduce.empty())
    return "";
  std::vector<std::string_view> steps = split(reproduce, " &&\n");
  const std::string_view last = steps.back();
  steps.pop_back();
  if (steps.empty()) // Nothing would be built, and a worktree starts empty.
    return "";
  std::string script;
  // lit fails for a test that is not there yet, which is no sign of the break.
  if (constexpr std::string_view lit = "build/bin/llvm-lit -v "; last.starts_with(lit))
    script = fmt::format("test -e {} || exit 0\n", last.substr(lit.size()));
  for (const std::string_view step : steps)
    script += fmt::format("{} || exit 125\n", step);
  // A crash's own status would abort, and a program that is not there must.
  return fmt::format("{}{} || case $? in 126 | 127) exit 128 ;; *) exit 1 ;; esac", script, last);
}

} // namespace

std::string bisect_command(const Verdict &verdict) {
  if (verdict.good.empty() || verdict.range_size == 0)
    return "";
  const std::string script = probe_script(verdict.remedy.reproduce);
  return fmt::format("culprit bisect --repo . --good {} --bad {} -- {}", shell_word(verdict.good),
                     shell_word(verdict.bad),
                     script.empty() ? "COMMAND" : "sh -c " + shell_word(script));
}

} // namespace culprit
