#include "server/triage/comment_body.h"

#include "parsers/text/decode.h"
#include "server/triage/markdown.h"
#include "server/triage/paths.h"
#include "server/triage/reverts.h"
#include "server/triage/track.h"
#include "storage/records/text.h"

#include <fmt/format.h>

#include <span>

namespace culprit {
namespace {

constexpr size_t most_unfolded = 3; ///< Items of one list.
constexpr size_t list_bytes = 8000;

/// The parts of a comment about an incident that blames a commit.
class Story {
public:
  explicit Story(const CommentFacts &facts)
      : facts_(facts), incident_(*facts.incident), verdict_(incident_.verdict),
        suspect_(verdict_.suspects.front()) {
    const Failure &failure = incident_.failure;
    log_has_secret_ = quote_.screen(failure.key_line);
    for (const Check &check : failure.checks)
      log_has_secret_ = quote_.screen(check.actual + "\n" + check.expected) || log_has_secret_;
    quote_.screen(failure.excerpt);
    quote_.screen(failure.command);
    if (suspect_.diff)
      quote_.screen(suspect_.diff->line.text);
    for (const auto *commit :
         {&incident_.revert, &incident_.reland, &incident_.fix, &verdict_.conflict})
      quote_.allow_reference(*commit ? (*commit)->pr : std::nullopt);
    for (const Commit &commit : verdict_.remedy.reverts)
      quote_.allow_reference(commit.pr);
  }

  std::string blaming() const {
    return "**" + claim() + "**\n\n" + evidence() + advice() + commands(true);
  }

  std::string resolved() const {
    const std::string reland =
        incident_.reland ? fmt::format(" It landed again as {}.", cite(*incident_.reland)) : "";
    return fmt::format("**Resolved: {}.**{}\n\n{}\n\n", ending(), reland, claim()) +
           fold("What had failed", evidence() + commands(false));
  }

private:
  std::string claim() const {
    const Failure &failure = incident_.failure;
    std::string what = quote_.code(subject_of(failure));
    if (incident_.findings > 1)
      what += " and " + count_of(incident_.findings - 1,
                                 failure.test.empty() ? "other target" : "other test");
    what += " on " + count_of(std::ssize(incident_.builders), "builder");
    const std::string commit = short_sha(facts_.commit);
    if (verdict_.conflict)
      return fmt::format("Commit {} and the earlier {} together appear to have broken {}.", commit,
                         cite(*verdict_.conflict), what);
    return fmt::format("Commit {} appears to have {} {}.", commit,
                       verdict_.exposed ? "exposed a failure in" : "broken", what);
  }

  std::string ending() const {
    if (incident_.revert)
      return "it was reverted by " + cite(*incident_.revert);
    const std::optional<Commit> &fix = incident_.fix;
    if (incident_.state == IncidentState::Disabled)
      return "the test no longer runs" + (fix ? ", since " + cite(*fix) : "");
    return fix ? "it was fixed by " + cite(*fix) : "the failure has stopped";
  }

  std::string evidence() const { return exhibit() + reasons() + builders() + subjects(); }

  /// What the log says, with the changed line right below it.
  std::string exhibit() const {
    const Failure &failure = incident_.failure;
    std::string lines;
    const auto add = [&](std::string_view prefix, std::string_view text) {
      lines += fmt::format("{}{}\n", prefix, quote_.line(text));
    };
    if (!failure.summary.empty() && !log_has_secret_ && !repeats_key_line(failure))
      add("# ", failure.summary);
    if (!failure.checks.empty() && !failure.checks.front().actual.empty()) {
      const Check &check = failure.checks.front();
      add("  ", fmt::format("{}{}: {}: {}", base_name(normalize_path(check.file)),
                            check.line ? fmt::format(":{}", *check.line) : "", check.directive,
                            check.expected));
      add("! ", check.actual);
    } else if (!failure.key_line.empty()) {
      add("! ", without_build_root(failure));
    }
    if (const std::optional<Exhibit> &diff = suspect_.diff) {
      lines += fmt::format("@@ {}:{} @@\n", quote_.line(diff->path), diff->line.number);
      add(diff->line.added ? "+ " : "- ", diff->line.text);
    }
    return lines.empty() ? "" : fence("diff", lines);
  }

  /// A compile error's summary is its key line without the position.
  static bool repeats_key_line(const Failure &failure) {
    const std::string_view message = parsing::after(failure.summary, ": ");
    return failure.checks.empty() && !message.empty() &&
           trim(failure.key_line).ends_with(message) &&
           has(failure.key_line, parsing::before(failure.summary, ": "));
  }

  /// A worker's long path would push the message out of sight.
  static std::string_view without_build_root(const Failure &failure) {
    std::string_view line = trim(failure.key_line);
    if (line.starts_with(failure.file))
      line.remove_prefix(failure.file.find_last_of("/\\") + 1);
    return line;
  }

  std::string reasons() const {
    const size_t most = most_unfolded - (suspect_.diff ? 1 : 0); // The changed line is one.
    std::vector<std::string> items;
    for (const std::string &sentence : suspect_.evidence)
      if (items.size() < most)
        items.push_back(quote_.sentence(sentence));
    if (items.size() <= 1)
      return items.empty() ? "" : "**Why this commit:** " + items.front() + "\n\n";
    return "**Why this commit:**\n\n" + bullets(items, 0, list_bytes);
  }

  std::string builders() const {
    std::vector<std::string> items;
    items.reserve(incident_.builders.size());
    for (const BuilderShare &share : incident_.builders)
      items.push_back(fmt::format("{} ({})", quote_.code(share.name),
                                  link(fmt::format("build {}", share.first_number), share.url)));
    std::string text = "**Fails on** " + first_few(items);
    if (!incident_.configuration.empty())
      text += ", " + quote_.sentence(incident_.configuration);
    text += text.ends_with('.') ? "" : ".";
    std::vector<std::string> passing;
    for (const std::string &name : incident_.passing)
      if (passing.size() <= most_unfolded)
        passing.push_back(quote_.code(name));
    if (!passing.empty())
      text += " It passes on " + first_few(passing) + ".";
    text += "\n\n";
    if (items.size() > most_unfolded)
      text += fold(fmt::format("All {} builders", items.size()),
                   bullets(items, std::ssize(items), list_bytes));
    return text;
  }

  static std::string first_few(const std::vector<std::string> &items) {
    const auto shown = std::span(items).first(std::min(items.size(), most_unfolded));
    return fmt::format("{}{}", fmt::join(shown, ", "),
                       items.size() > most_unfolded ? " and others" : "");
  }

  std::string subjects() const {
    if (incident_.findings <= 1)
      return "";
    std::vector<std::string> items;
    items.reserve(facts_.subjects.size());
    for (const std::string &subject : facts_.subjects)
      items.push_back(quote_.code(subject));
    return fold(fmt::format("All {} failures", incident_.findings),
                bullets(items, incident_.findings, list_bytes));
  }

  std::string advice() const {
    std::string text = quote_.sentence(verdict_.advice);
    const std::vector<Commit> &reverts = verdict_.remedy.reverts;
    if (reverts.size() > 1) {
      std::vector<std::string> stacked;
      for (const Commit &commit : std::span(reverts).first(reverts.size() - 1))
        stacked.push_back(cite(commit));
      text += fmt::format(" A revert has to take along what builds on it: {}.", first_few(stacked));
    }
    return text.empty() ? "" : "**What to do:** " + text + "\n\n";
  }

  std::string commands(bool still_broken) const {
    constexpr std::ptrdiff_t most_lines = 10;
    const Remedy &remedy = verdict_.remedy;
    std::string script = command("Reproduce, at the top of a checkout", remedy.reproduce);
    if (still_broken)
      script += command("Update the checks", remedy.update) + command("Revert", remedy.revert);
    if (script.empty())
      return "";
    return std::ranges::count(script, '\n') > most_lines
               ? fold("How to reproduce it, and other commands", fence("sh", script))
               : fence("sh", script);
  }

  /// A command with a part missing would do something else, so it is shown whole or not at all.
  std::string command(std::string_view purpose, std::string_view text) const {
    constexpr size_t longest = 3000;
    constexpr size_t most_ticks = 10;
    if (text.empty())
      return "";
    if (quote_.is_secret(text))
      return fmt::format("# {}: left out, since it looks as if it held a secret\n", purpose);
    if (text.size() > longest || backtick_run(text) > most_ticks ||
        std::ranges::any_of(text,
                            [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }))
      return fmt::format("# {}: see the incident's page\n", purpose);
    return fmt::format("# {}\n{}\n", purpose, trim(text));
  }

  const CommentFacts &facts_;
  const Incident &incident_;
  const Verdict &verdict_;
  const Suspect &suspect_;
  Quoter quote_;
  bool log_has_secret_ = false;
};

std::string what_is_known_now(const std::optional<Incident> &successor, std::string_view commit) {
  if (!successor)
    return "";
  const Verdict &verdict = successor->verdict;
  if (verdict.cause == Cause::Flaky)
    return " The failure has turned out to be flaky.";
  if (verdict.cause == Cause::Infra)
    return " The failure has turned out to be a machine's fault.";
  if (verdict.cause == Cause::Regression && verdict.suspects.front().commit != commit)
    return fmt::format(" It now points at commit {}.", short_sha(verdict.suspects.front().commit));
  return "";
}

} // namespace

std::string comment_body(const Comment &comment, const CommentFacts &facts) {
  std::string body = marker(comment.commit);
  if (comment.state == CommentState::Retracted)
    body +=
        fmt::format("**Retracted.** This comment blamed commit {} for a failure, and newer "
                    "evidence no longer supports that.{} Sorry for the noise.\n\n",
                    short_sha(comment.commit), what_is_known_now(facts.successor, comment.commit));
  else
    body +=
        comment.state == CommentState::Resolved ? Story(facts).resolved() : Story(facts).blaming();
  body += incident_link("Evidence and current state", facts.dashboard_url, comment.incident);
  return valid_utf8(trim(body)) + "\n";
}

std::string retraction_reply(const Comment &comment) {
  return marker(comment.commit + ":retraction") +
         fmt::format(fmt::runtime(comment.state == CommentState::Retracted
                                      ? "The report above is retracted: the evidence no longer "
                                        "points at commit {}, and nothing is asked of you.\n"
                                      : "This reply retracted the report about commit {}. The "
                                        "evidence has since turned again, and the report above "
                                        "stands.\n"),
                     short_sha(comment.commit));
}

std::string incident_link(std::string_view label, const std::string &dashboard_url, Id incident) {
  return dashboard_url.empty()
             ? ""
             : link(label, fmt::format("{}/incidents/{}", dashboard_url, incident));
}

} // namespace culprit
