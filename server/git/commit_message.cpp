#include "server/git/commit_message.h"

#include "server/git/message_claims.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

using namespace parsing;

enum class Verb : std::uint8_t { None, Revert, Reland };

/// A title cut at its verb: `[tag] Revert "T" again` has the tags `[tag] ` and the object from `"`.
struct Heading {
  Verb verb = Verb::None;
  std::string tags, object;
};

Heading read_heading(Text title) {
  static const RE2 verb_first(
      R"((?i)((?:\[[^\]]*\]:? *|[\w/.-]+: +)*?)(?:(?:temporari|speculative|partial|part|manual)l?y )"
      R"(|partial )?(?:(revert(?:s|ed|ing)?|back(?:ing)? ?out|roll(?:ing)? ?back)|)"
      R"(re-?(?:land(?:s|ed|ing)?|appl(?:y|ies|ied|ying)|(?:commit|submit)(?:s|ted|ting)?)|un-?revert))"
      R"((?: of)?(?::? +|:|$)(.*))",
      RE2::Latin1);
  static const RE2 marked(R"((?i)(.*?)(?: *[(\[]| *[-,:] +| +)(?:(?:take|attempt|try) ?#?[2-9]|)"
                          R"((?:2nd|3rd|second|third) (?:try|attempt))[)\]]?\.?()(?: \(#\d+\))?)",
                          RE2::Latin1);
  static const RE2 tagged(R"((?i)(.*?)[(\[]re-?(?:land|apply|commit)(?:ed)?[)\]] *(.*))",
                          RE2::Latin1);
  Heading heading;
  std::string revert;
  if (RE2::FullMatch(title, verb_first, &heading.tags, &revert, &heading.object)) {
    heading.verb = revert.empty() ? Verb::Reland : Verb::Revert;
    return heading;
  }
  std::string start;
  std::string end;
  if (RE2::FullMatch(title, marked, &start, &end) || RE2::FullMatch(title, tagged, &start, &end))
    return {.verb = Verb::Reland, .object = std::string(parsing::trim(start + end))};
  return {};
}

/// The title that `object` names, without its quotes.
Text unquoted(Text object) {
  return consume(object, "\"") ? object.substr(0, object.rfind('"')) : object;
}

/// Landing a revert again is a revert.
Heading resolve_nesting(Heading outer) {
  if (outer.verb != Verb::Reland || !outer.object.starts_with("\"Revert \""))
    return outer;
  Heading inner = read_heading(unquoted(outer.object));
  return read_heading(unquoted(inner.object)).verb == Verb::Revert ? outer : inner;
}

/// GitHub cuts a long title with an ellipsis, and opens the body with another and the rest.
std::string whole_title(Text title, Text body) {
  constexpr Text ellipsis = "\u2026";
  const size_t cut = title.rfind(ellipsis);
  if (cut == npos || !consume(body, ellipsis))
    return std::string(title);
  std::string whole = std::string(title.substr(0, cut)).append(before(body, "\n\n"));
  std::ranges::replace(whole, '\n', ' ');
  return whole.append(title.substr(cut + ellipsis.size()));
}

/// Words inside the quotes belong to the original's title.
bool says_partial(Text title) {
  const size_t close = title.rfind('"');
  const bool quotes = close != title.find('"');
  return speaks_of_a_part(before(title, "\"")) || (quotes && speaks_of_a_part(title.substr(close)));
}

/// The titles that a heading may mean: its tags can be the original's, or its own.
std::vector<std::string> titles_named(const Heading &heading) {
  static const RE2 not_a_title(R"((?i)(?:(?:back )?to\b.*)?)", RE2::Latin1);
  const Text title = unquoted(heading.object);
  if (title.empty() || RE2::FullMatch(heading.object, not_a_title))
    return {};
  if (heading.tags.empty() || title.starts_with('['))
    return {std::string(title)};
  return {std::string(title), heading.tags + std::string(title)};
}

/// Other build systems are brought up to date after most commits, broken or not.
bool is_port(Text title) {
  static const RE2 port(R"((?i)^(?:\[[^\]]*\] *)*\[?(?:gn|bazel)\b)", RE2::Latin1);
  return RE2::PartialMatch(title, port);
}

Undo naming(Undo undo, Citations cited) {
  undo.commits = std::move(cited.commits);
  undo.prs = std::move(cited.prs);
  return undo;
}

} // namespace

std::optional<int> parse_pr(std::string_view title) {
  static const RE2 squash(R"(\(#(\d{1,9})\)\s*$)", RE2::Latin1);
  static const RE2 merge(R"(^Merge pull request #(\d{1,9})\b)", RE2::Latin1);
  static const RE2 open_quote(R"(^\w+ "[^"]*$)", RE2::Latin1);
  int pr = 0;
  if (RE2::PartialMatch(title, merge, &pr) ||
      (RE2::PartialMatch(title, squash, &pr) && !RE2::PartialMatch(title, open_quote)))
    return pr;
  return std::nullopt;
}

std::optional<Undo> parse_undo(std::string_view cut_title, std::string_view body) {
  const std::string title = whole_title(cut_title, body);
  const Heading heading = resolve_nesting(read_heading(title));
  Claims claims = read_claims(body);
  const Citations in_title = cited_as_whole(heading.object);
  std::vector<std::string> titles;
  if (in_title.empty())
    titles = titles_named(heading);

  if (heading.verb == Verb::Reland || (heading.verb == Verb::None && !claims.relanded.empty())) {
    claims.relanded.add(in_title);
    claims.relanded.add(claims.reverted);
    return naming({.reland = true, .titles = titles}, claims.relanded);
  }

  const bool reverts_by_body = !claims.reverted.empty();
  const bool partial = says_partial(title) || claims.says_partial ||
                       (!reverts_by_body && !claims.partly_reverted.empty());
  claims.reverted.add(in_title);
  // A title in lower case describes a change ("Revert the default") rather than quoting one.
  const bool describes_a_fix = !claims.fixed.empty() && !heading.object.empty() &&
                               is_letter(heading.object.front()) &&
                               !is_upper(heading.object.front());
  const bool names_title = !titles.empty() && !describes_a_fix;
  if (!partial && (names_title || !claims.reverted.empty()))
    return naming({.titles = titles}, claims.reverted);

  Citations fixed = fixed_by_title(title);
  fixed.add(claims.fixed);
  fixed.add(claims.reverted);
  fixed.add(claims.partly_reverted);
  if (!partial || !heading.object.starts_with('"'))
    titles.clear();
  if (is_port(title) || (fixed.empty() && titles.empty()))
    return std::nullopt;
  return naming({.fix = true, .titles = titles}, fixed);
}

} // namespace culprit
