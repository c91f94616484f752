#include "server/cli/print_triage.h"

#include "server/cli/print_failure.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <set>

namespace culprit {
namespace {

std::string describe(const Suspect &suspect, bool with_evidence, const Terminal &terminal) {
  std::string text = fmt::format("  {:>8}  {}  {}\n", percent(suspect.probability),
                                 terminal.paint(Colour::Bold, short_sha(suspect.commit)),
                                 printable(suspect.title));
  if (with_evidence)
    for (const std::string &sentence : suspect.evidence)
      text += fmt::format("            {}\n", printable(sentence));
  return text;
}

std::string describe(const Exhibit &exhibit, const std::string &commit, const Terminal &terminal) {
  const DiffLine &line = exhibit.line;
  return terminal.note(fmt::format("{} by {}", line.added ? "added" : "removed", short_sha(commit)),
                       fmt::format("{}:{}", exhibit.path, line.number)) +
         fmt::format("{} {}\n", terminal.paint(Colour::Faint, "    |"),
                     terminal.paint(line.added ? Colour::Green : Colour::Red,
                                    (line.added ? "+ " : "- ") + line.text));
}

/// Commands stand on lines of their own, so that they can be copied.
std::string describe_commands(std::string_view heading, const std::string &commands,
                              const Terminal &terminal) {
  if (commands.empty())
    return "";
  std::string text = terminal.note(heading);
  for (const std::string_view line : split(commands, "\n"))
    text += fmt::format("    {}\n", printable(line));
  return text;
}

std::string describe_revert(const Remedy &remedy, const Terminal &terminal) {
  if (remedy.revert_note.empty())
    return "";
  std::string text = terminal.note(remedy.revert_note);
  if (remedy.reverts.size() > 1)
    for (const Commit &commit : remedy.reverts)
      text += fmt::format("  {}  {}\n", short_sha(commit.sha), printable(commit.title));
  return remedy.revert.empty() ? text : fmt::format("{}    {}\n", text, remedy.revert);
}

std::string headline(std::string_view label, const Verdict &verdict, const Terminal &terminal) {
  const Cause cause = verdict.cause;
  std::string text = fmt::format("{}: {}", label, to_string(cause));
  if (cause == Cause::Regression)
    text += " by " + short_sha(verdict.suspects.front().commit);
  if (cause != Cause::Unknown)
    text += fmt::format(" ({})", percent(verdict.confidence));
  return terminal.paint(cause == Cause::Regression ? Colour::Red
                        : cause == Cause::Unknown  ? Colour::Magenta
                                                   : Colour::Green,
                        text);
}

std::string describe(const Verdict &verdict, const std::string &failure_advice,
                     const Terminal &terminal) {
  constexpr size_t shown = 5;
  constexpr double worth_explaining = 0.05;
  std::string text =
      fmt::format("{}. {}\n", headline("verdict", verdict, terminal), printable(verdict.reason));
  const std::vector<Suspect> &suspects = verdict.suspects;
  for (size_t i = 0; i < std::min(suspects.size(), shown); ++i)
    text += describe(suspects[i], i == 0 || suspects[i].probability >= worth_explaining, terminal);
  if (!suspects.empty() && suspects.front().diff &&
      suspects.front().probability >= worth_explaining)
    text += describe(*suspects.front().diff, suspects.front().commit, terminal);
  if (!verdict.advice.empty() &&
      verdict.advice != failure_advice) // That is printed with the failure.
    text += terminal.note(verdict.advice);
  return text + describe_commands("to reproduce it:", verdict.remedy.reproduce, terminal) +
         describe_commands("to update the checks:", verdict.remedy.update, terminal) +
         describe_revert(verdict.remedy, terminal);
}

} // namespace

std::string describe(const Triage &triage, const Terminal &terminal) {
  std::string text = triage.log.report ? describe(*triage.log.report, terminal) : "";
  std::set<std::string> blamed;
  for (size_t i = 0; i < triage.verdicts.size(); ++i) {
    const Failure &failure = triage.log.failures[i];
    const Verdict &verdict = triage.verdicts[i];
    text += (text.empty() ? "" : "\n") + describe(failure, terminal);
    if (verdict.cause != Cause::Regression || blamed.insert(verdict.suspects.front().commit).second)
      text += describe(verdict, failure.advice, terminal);
    else
      text += headline("verdict", verdict, terminal) + ", as above.\n" +
              describe_commands("to update the checks:", verdict.remedy.update, terminal);
  }
  const Verdict &overall = triage.overall;
  if (triage.verdicts.empty())
    text += overall.suspects.empty() ? printable(overall.reason) + "\n"
                                     : describe(overall, "", terminal);
  if (triage.verdicts.size() > 1)
    text += fmt::format("\n{}\n",
                        headline(fmt::format("overall, of {} failures", triage.verdicts.size()),
                                 overall, terminal));
  if (triage.log.truncated)
    text += terminal.warning("the log met a limit, so failures may be missing");
  for (const Link &link : overall.links)
    text += terminal.note(fmt::format("#{} ({}) touches {}, through {}", link.pr,
                                      to_string(link.relation), link.area, link.via));
  return text;
}

} // namespace culprit
