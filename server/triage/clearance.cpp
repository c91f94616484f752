#include "server/triage/clearance.h"

#include "parsers/text/decode.h"
#include "server/triage/comment_body.h"
#include "server/triage/markdown.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

bool clears(const Verdict &verdict, const std::string &commit) {
  if (verdict.cause != Cause::Regression)
    return verdict.cause != Cause::Unknown;
  return verdict.suspects.front().commit != commit &&
         !(verdict.conflict && verdict.conflict->sha == commit);
}

std::string explain(const ExplainedFailure &failure) {
  const Quoter quote;
  const Verdict &verdict = failure.verdict;
  const std::string subject = quote.code(failure.subject);
  if (verdict.cause == Cause::Regression)
    return fmt::format("{} appears to have been broken by commit {}.", subject,
                       short_sha(verdict.suspects.front().commit));
  const std::string_view what = verdict.cause == Cause::Flaky   ? "is flaky"
                                : verdict.cause == Cause::Infra ? "is the machine's fault"
                                                                : "is unrelated";
  return fmt::format("{} {}. {}", subject, what, quote.sentence(verdict.reason));
}

} // namespace

std::string defend(const std::string &commit, const std::vector<ExplainedFailure> &failures,
                   const std::string &dashboard_url) {
  if (failures.empty() || !std::ranges::all_of(failures, [&](const ExplainedFailure &failure) {
        return clears(failure.verdict, commit);
      }))
    return "";
  const ExplainedFailure &first = failures.front();
  std::string text = explain(first);
  if (failures.size() > 1)
    text += fmt::format(" The PR is cleared of the build's {} too.",
                        count_of(std::ssize(failures) - 1, "other failure"));
  if (first.incident)
    text += " " + incident_link("Evidence", dashboard_url, *first.incident);
  return std::string(trim(text));
}

std::string clearance_body(std::string_view accuser, const std::vector<Accusation> &accusations,
                           bool cleared) {
  constexpr size_t list_bytes = 8000;
  std::vector<std::string> items;
  items.reserve(accusations.size());
  for (const Accusation &accusation : accusations)
    items.push_back(
        fmt::format("{}, build {}: {}", Quoter().code(accusation.builder), accusation.number,
                    accusation.defence.empty() ? "**not cleared.**" : accusation.defence));
  const std::string headline =
      cleared ? fmt::format("**This PR does not appear to have caused what {} reported.**",
                            code_span(accuser))
              : "**This reply cleared the PR, and newer evidence no longer supports all of that.**";
  return valid_utf8(fmt::format("{}{}\n\n{}\n",
                                marker(fmt::format("{}:clearance", accusations.front().pr)),
                                headline, trim(bullets(items, std::ssize(items), list_bytes))));
}

} // namespace culprit
