#include "server/triage/comment_body.h"

#include "server/triage/reverts.h"
#include "server/triage/track.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr size_t most_listed = 10;

std::string fence(std::string_view language, std::string_view text) {
  constexpr size_t longest = 2000;
  const std::string shown = shorten(text, longest);
  const std::string ticks(std::max<size_t>(3, backtick_run(shown) + 1), '`');
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", ticks, language, shown);
}

/// A link, unless the address could end it early.
std::string link(std::string_view label, const std::string &url) {
  constexpr size_t longest = 1000;
  const bool plain = std::ranges::none_of(url, [](unsigned char c) {
    return c <= ' ' || c == '<' || c == '>' || c == '\\' || c == '`';
  });
  return url.starts_with("http") && url.size() <= longest && plain
             ? fmt::format("[{}](<{}>)", label, url)
             : std::string(label);
}

std::string list(const std::vector<std::string> &items, std::int64_t total) {
  std::string text;
  const size_t shown = std::min(items.size(), most_listed);
  for (size_t i = 0; i < shown; ++i)
    text += "- " + items[i] + "\n";
  if (total > static_cast<std::int64_t>(shown))
    text += fmt::format("- and {} more\n", total - static_cast<std::int64_t>(shown));
  return text + "\n";
}

std::string what_broke(const Incident &incident) {
  const std::string others =
      incident.findings > 1
          ? " and " + count_of(incident.findings - 1,
                               incident.failure.test.empty() ? "other target" : "other test")
          : "";
  return fmt::format("{}{} on {}", code_span(subject_of(incident.failure)), others,
                     count_of(std::ssize(incident.builders), "builder"));
}

std::string how_it_ended(const Incident &incident) {
  if (incident.revert)
    return "it was reverted by " + cite(*incident.revert);
  return incident.state == IncidentState::Disabled ? "the test no longer runs"
                                                   : "the failure has stopped";
}

std::string details(const Incident &incident, const std::vector<std::string> &subjects) {
  const Suspect &suspect = incident.verdict.suspects.front();
  std::string text = fence(
      "text", fmt::format("{}\n{}", incident.failure.summary, trim(incident.failure.key_line)));
  text += "Why this commit:\n\n" + list(suspect.evidence, std::ssize(suspect.evidence));
  if (suspect.diff)
    text += fence("diff",
                  fmt::format("@@ {}:{} @@\n{} {}", suspect.diff->path, suspect.diff->line.number,
                              suspect.diff->line.added ? '+' : '-', suspect.diff->line.text));
  std::vector<std::string> items;
  items.reserve(incident.builders.size());
  for (const BuilderShare &share : incident.builders)
    items.push_back(fmt::format("{}, from {}", code_span(share.name),
                                link(fmt::format("build {}", share.first_number), share.url)));
  text += "Seen on:\n\n" + list(items, std::ssize(items));
  if (incident.findings > 1) {
    items.clear();
    for (const std::string &subject : subjects)
      items.push_back(code_span(subject));
    text += "What failed:\n\n" + list(items, incident.findings);
  }
  return text;
}

} // namespace

std::string comment_body(const Comment &comment, const CommentFacts &facts) {
  std::string body = fmt::format("<!-- culprit:{} -->\n", comment.commit);
  const std::string commit = short_sha(comment.commit);
  if (comment.state == CommentState::Retracted) {
    body += fmt::format("**Retracted.** This comment blamed commit {} for a failure, and newer "
                        "evidence no longer supports that. Sorry for the noise.\n\n",
                        commit);
  } else if (const Incident &incident = *facts.incident; comment.state == CommentState::Resolved) {
    body += fmt::format("**Resolved: {}.** Commit {} appears to have broken {}.\n\n"
                        "<details><summary>What had failed</summary>\n\n{}</details>\n\n",
                        how_it_ended(incident), commit, what_broke(incident),
                        details(incident, facts.subjects));
  } else {
    body += fmt::format("**Commit {} appears to have broken {}.**\n\n{}{}\n\n", commit,
                        what_broke(incident), details(incident, facts.subjects),
                        incident.verdict.advice);
  }
  if (!facts.dashboard_url.empty())
    body += link("Evidence and current state",
                 fmt::format("{}/incidents/{}", facts.dashboard_url, comment.incident));
  return std::string(trim(body)) + "\n";
}

} // namespace culprit
