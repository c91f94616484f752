#include "parsers/layout/report_reader.h"

#include "parsers/text/mask.h"
#include "parsers/text/pattern.h"

#include <utility>

namespace culprit::parsing {
namespace {
constexpr int subject_within_lines = 40;

/// The mailing list puts the projects that a PR touches before its title, in lower case and in
/// order. A tag that breaks the order is the title's own.
Text without_list_tags(Text title) {
  static const Pattern tag(R"(^\[([a-z][a-z-]*)\] )");
  Text previous;
  while (const auto found = tag.search(title)) {
    const Text project = (*found)[1];
    if (project <= previous)
      break;
    title.remove_prefix((*found)[0].size());
    previous = project.ends_with("-commits") ? Text() : project; // The list's own name.
  }
  return title;
}
} // namespace

std::optional<Text> parse_step_line(Text text) {
  if (!consume(text, "Step ") || !consume_number(text) || !consume(text, " ("))
    return std::nullopt;
  for (const Text result : {") failure", ") exception"})
    if (contains(text, result))
      return before(text, result);
  return std::nullopt;
}

bool ReportReader::read(Text text) {
  if (text.empty())
    return false;
  ++lines_;
  if (lines_ <= subject_within_lines && read_subject(text))
    return true;
  const bool has_url = consume(text, "Full details are available at:");
  if (std::exchange(url_follows_, false) || has_url) {
    text = trim(text);
    url_follows_ = text.empty();
    if (report_.url.empty() && text.starts_with("http"))
      report_.url = valid_name(before(text, " "));
    return has_url || text.starts_with("http");
  }
  if (consume(text, "Worker for this Build: ")) {
    report_.worker = valid_name(text);
    return true;
  }
  if (consume(text, "### ")) {
    suite_ = valid_name(text);
    return true;
  }
  static const Pattern pull(R"(^https://github\.com/[\w.-]+/[\w.-]+/pull/(\d+)(?:#\S*)?$)");
  if (const auto found = text.starts_with("https:") ? pull.search(text) : std::nullopt) {
    report_.pr = report_.title.empty() ? leading_number((*found)[1]) : report_.pr;
    return true;
  }
  return read_announcement(text) || starts_with_any(text, {"<details>", "</details>", "<summary>",
                                                           "Here is the relevant piece"});
}

bool ReportReader::read_announcement(Text text) {
  if (!starts_with_any(text, {"LLVM Buildbot has detected", "The Buildbot has detected"}))
    return false;
  static const Pattern announcement(
      R"re(on builder `?([^`\s]+)`?(?: running on `?([^`\s]+)`?)?(?:.* at step \d+ "(.*)")?)re");
  const auto found = announcement.search(text);
  if (found && report_.builder.empty()) {
    report_.builder = valid_name((*found)[1]);
    report_.worker = valid_name((*found)[2]);
    report_.step = valid_name((*found)[3]);
  }
  return true;
}

bool ReportReader::read_subject(Text text) {
  if (!text.ends_with(')') || !contains(text, "(PR #") || !report_.title.empty())
    return false;
  static const Pattern subject(R"(^(?:Subject: )?(?:(?:Re|RE|Fwd): )*(.+) \(PR #(\d+)\)$)");
  const auto found = subject.search(text);
  if (!found)
    return false;
  report_.title = valid_name(without_list_tags((*found)[1]));
  report_.pr = leading_number((*found)[2]);
  return true;
}

void ReportReader::note_step(Text name) {
  if (first_step_.empty())
    first_step_ = valid_name(name);
}

std::string ReportReader::premerge_test(Text text) const {
  if (suite_.empty())
    return {};
  consume(text, "<summary>");
  text = before(before(text, "</summary>"), " (Likely Already Failing)");
  if (!consume(text, suite_) || !consume(text, ".") || text.empty() || contains(text, " "))
    return {};
  consume(text, suite_ + "/"); // A test at the suite's root repeats the suite as its folder.
  return suite_ + " :: " + std::string(text);
}

std::optional<Report> ReportReader::report() const {
  if (report_ == Report())
    return std::nullopt;
  Report report = report_;
  if (report.step.empty())
    report.step = first_step_;
  return report;
}

} // namespace culprit::parsing
