#include "server/cli/triage_command.h"

#include "server/cli/log_input.h"
#include "server/cli/print_failure.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/one_shot_remedies.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::string describe(const Suspect &suspect, bool with_evidence) {
  std::string text = fmt::format("  {:>8}  {}  {}\n", percent(suspect.probability),
                                 short_sha(suspect.commit), printable(suspect.title));
  if (!with_evidence)
    return text;
  for (const std::string &sentence : suspect.evidence)
    text += fmt::format("            {}\n", printable(sentence));
  if (suspect.diff)
    text += fmt::format("            {} {}\n", suspect.diff->line.added ? '+' : '-',
                        printable(suspect.diff->line.text));
  return text;
}

std::string describe_links(const Verdict &verdict) {
  std::string text;
  for (const Link &link : verdict.links)
    text += fmt::format("link: #{} ({}) in {}, through {}\n", link.pr, to_string(link.relation),
                        printable(link.area), printable(link.via));
  return text;
}

/// Commands stand on lines of their own, so that they can be copied.
std::string describe_commands(std::string_view heading, const std::string &commands) {
  if (commands.empty())
    return "";
  std::string text = fmt::format("{}\n", heading);
  for (const std::string_view line : split(commands, "\n"))
    text += fmt::format("    {}\n", printable(line));
  return text;
}

std::string describe_revert(const Remedy &remedy) {
  if (remedy.revert_note.empty())
    return "";
  std::string text = fmt::format("revert: {}\n", remedy.revert_note);
  if (remedy.reverts.size() > 1)
    for (const Commit &commit : remedy.reverts)
      text += fmt::format("  {}  {}\n", short_sha(commit.sha), printable(commit.title));
  return remedy.revert.empty() ? text : fmt::format("{}    {}\n", text, remedy.revert);
}

std::string describe(const Verdict &verdict, const Failure &failure) {
  constexpr size_t shown = 5;
  constexpr double worth_explaining = 0.05;
  std::string text = fmt::format("verdict: {}", to_string(verdict.cause));
  if (verdict.cause != Cause::Unknown)
    text += fmt::format(" ({})", percent(verdict.confidence));
  text += fmt::format(". {}\n", printable(verdict.reason));
  for (size_t i = 0; i < std::min(verdict.suspects.size(), shown); ++i)
    text += describe(verdict.suspects[i],
                     i == 0 || verdict.suspects[i].probability >= worth_explaining);
  if (verdict.advice != failure.advice) // That one is printed with the failure.
    text += fmt::format("advice: {}\n", printable(verdict.advice));
  return text + describe_commands("reproduce:", verdict.remedy.reproduce) +
         describe_commands("update:", verdict.remedy.update) + describe_revert(verdict.remedy);
}

std::string describe(const Triage &triage) {
  std::string text = triage.log.report ? culprit::describe(*triage.log.report) : "";
  for (size_t i = 0; i < triage.verdicts.size(); ++i)
    text +=
        fmt::format("{}{}{}", text.empty() ? "" : "\n", culprit::describe(triage.log.failures[i]),
                    describe(triage.verdicts[i], triage.log.failures[i]));
  const Verdict &overall = triage.overall;
  if (triage.verdicts.empty())
    text += overall.reason + "\n";
  if (triage.verdicts.size() > 1)
    text += fmt::format(
        "\noverall, of {} failures: {}{}\n", triage.verdicts.size(), to_string(overall.cause),
        overall.cause == Cause::Regression ? " by " + short_sha(overall.suspects.front().commit)
                                           : "");
  if (triage.log.truncated)
    text += "note: the log met a limit, so failures may be missing\n";
  return text + describe_links(overall);
}

} // namespace

void run_triage(const std::string &file, const RangeRequest &range, bool json,
                const Config &config) {
  const Repository repository(config.repo);
  BuildSetupReader setup;
  Triage triage = triage_log(parse_file(file, config.parse, &setup), repository, range,
                             config.layout, max_range);
  add_remedies(triage, setup.finish(), repository, config.repo, range.bad);
  fmt::print("{}", json ? dump(triage) + "\n" : describe(triage));
}

} // namespace culprit
