#include "server/git/message_claims.h"

#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

using namespace parsing;

/// Matches bytes, since a message need not be UTF-8, and ignores case.
struct Phrase : RE2 {
  explicit Phrase(const std::string &pattern) : RE2("(?i)" + pattern, RE2::Latin1) {}

  /// Removes a match from the start of `text`.
  template <class... Groups> bool take(Text &text, Groups *...groups) const {
    re2::StringPiece rest(text);
    if (!Consume(&rest, *this, groups...))
      return false;
    text = Text(rest.data(), rest.size());
    return true;
  }
  bool opens(Text text) const { return take(text); }
  bool occurs_in(Text text) const { return PartialMatch(text, *this); }
};

/// Its groups are a PR's number and a hash. A link to a comment on a PR is a link to the PR.
constexpr const char *citation =
    R"((?:the )?(?:(?:commits?|PRs?|pull requests?|changes?|patch(?:es)?):? +)?[`(]?(?:)"
    R"((?:https?://github\.com/[\w.-]+/[\w.-]+/pull/|(?:[\w.-]+/[\w.-]+|PR)?#|PR ?)(\d{1,9})\b)"
    R"((?:[/#][\w/#-]*)?|)"
    R"((?:https?://github\.com/[\w.-]+/[\w.-]+/commit/|https?://reviews\.llvm\.org/rG|rG)?)"
    R"(([0-9a-f]{7,40})\b)[`)]?)";

/// The subject of a sentence about the commit itself.
constexpr const char *subject =
    R"((?:this (?:(?:commit|patch|PR|change) )?(?:is (?:an? )?)?)?(?:also )?)";

bool take_citation(Text &text, Citations &into) {
  static const Phrase one(citation);
  std::string pr;
  std::string hash;
  if (!one.take(text, &pr, &hash))
    return false;
  into.add(pr.empty() ? Citations{.commits = {lowercase(hash)}}
                      : Citations{.prs = {std::stoi(pr)}});
  return true;
}

bool take_separator(Text &text) {
  static const Phrase separator(R"( *(?:,? *(?:and|&) +|[,+/] *| +))");
  return separator.take(text);
}

Citations cited_first(Text text) {
  Citations cited;
  while (take_citation(text, cited) && take_separator(text)) {
  }
  return cited;
}

/// What is cited right after each match of `lead`.
Citations cited_after(const Phrase &lead, Text text) {
  Citations cited;
  for (re2::StringPiece rest(text); RE2::FindAndConsume(&rest, lead);)
    cited.add(cited_first(Text(rest.data(), rest.size())));
  return cited;
}

/// What a sentence that is known to describe a fix gives as the cause.
Citations causes_in(Text sentence) {
  static const Phrase lead(
      R"(\b(?:after|following|since|from|in|for|of|by|with|to|on|onto):? +(?:merging |landing )?)");
  // "PR123" in a fix is a problem report in LLVM's old bug tracker.
  static const Phrase direct(R"(\b(?:fix(?:e[sd]|ing)?(?:[ -]?up)?|follow[ -]?up):? +)");
  static const Phrase problem_report(R"(\bPR\d)");
  static const Phrase aside(R"(\b(?:similar(?:ly)? to|as in|like in|see|unlike|on top of|)"
                            R"((?:reported|described|discussed|mentioned|noticed|found|suggested) )"
                            R"((?:in|on|by|while))\b.*)");
  std::string text(sentence);
  RE2::Replace(&text, aside, "");
  RE2::GlobalReplace(&text, problem_report, "bug");
  Citations cited = cited_after(direct, text);
  cited.add(cited_after(lead, text));
  return cited;
}

/// Joins wrapped lines and cuts them at full stops. Quoted and indented text is left out, as it
/// is usually another commit's message.
std::vector<std::string> sentences_of(Text body) {
  std::vector<std::string> runs;
  bool open = false;
  for (Text line : split(body, "\n")) {
    consume_suffix(line, "\r");
    const bool bullet = consume(line, "* ") || consume(line, "- ");
    if (parsing::trim(line).empty() || line.starts_with('>') || (!open && is_blank(line.front()))) {
      open = false;
    } else if (open && !bullet && (!is_upper(line.front()) || line.starts_with("PR"))) {
      runs.back().append(" ").append(parsing::trim(line));
    } else {
      runs.emplace_back(parsing::trim(line));
      open = true;
    }
  }
  std::vector<std::string> sentences;
  for (const std::string &run : runs)
    for (const Text sentence : split(run, ". "))
      sentences.emplace_back(parsing::trim(sentence));
  return sentences;
}

/// The lines under "This reverts the following commits:", each of which starts with one.
Citations listed_as_reverted(Text body) {
  static const Phrase header(
      std::string(R"((?m)(?:^|\. +))") + subject +
      R"(reverts? (?:the following|these)(?: \w+)? ?(?:commits|PRs|changes|patches)?:\s*\n)");
  static const Phrase bullet(R"(\s*(?:[-*]|\d\.)? *)");
  Citations cited;
  re2::StringPiece rest(body);
  if (RE2::FindAndConsume(&rest, header))
    for (Text line : split(Text(rest.data(), rest.size()), "\n"))
      if (!bullet.take(line) || !take_citation(line, cited))
        break;
  return cited;
}

void read_sentence(Text sentence, Claims &claims) {
  static const Phrase reverts(std::string(subject) +
                              R"((?:revert(?:s|ing)?(?: of)?|backs? out|rolls? back):? +)");
  static const Phrase as_git_says(R"(this reverts commit +[0-9a-f]{7})");
  static const Phrase partly(
      std::string(subject) +
      R"((?:(?:only )?(?:part(?:ial|ially|ly)|mostly) revert(?:s|ing)?(?: of)?|)"
      R"((?:only )?revert(?:s|ing)? (?:only|just|(?:\w+ ){0,3}(?:parts?|portions?|some|most|half) of)|)"
      R"(only revert(?:s|ing)?)\b:? *)");
  static const Phrase in_part(
      R"(\w[`)]?,? \(?(?:but )?(?:only|partially|partly|in part|except)\b)");
  static const Phrase relands(std::string(subject) +
                              R"(re-?(?:land(?:s|ing)?|appl(?:y|ies|ying)|commits?)(?: of)?:? +)");
  static const Phrase fixes(
      std::string(subject) +
      R"((?:(?:should|hopefully|attempts? to|try to|trying to|quick|small|forward|build|test) )*)"
      R"((?:fix(?:e[sd]|ing|up)?|unbreaks?|repairs?|follow(?:s|ing)?[ -]?(?:up|on)|broken)\b)");

  Text rest = sentence;
  if (partly.take(rest)) {
    Citations cited = cited_first(rest);
    cited.add(causes_in(rest));
    claims.partly_reverted.add(cited);
    claims.says_partial |= cited.empty();
  } else if (reverts.take(rest)) {
    Citations cited = cited_as_whole(rest);
    if (Text first = rest; cited.empty() && as_git_says.opens(sentence))
      take_citation(first, cited);
    Text after_first = rest;
    Citations ignored;
    const bool narrowed = take_citation(after_first, ignored) &&
                          in_part.opens(rest.substr(rest.size() - after_first.size() - 1));
    (narrowed ? claims.partly_reverted : claims.reverted).add(narrowed ? ignored : cited);
  } else if (relands.take(rest)) {
    claims.relanded.add(cited_first(rest));
  } else if (fixes.opens(sentence)) {
    claims.fixed.add(causes_in(sentence));
  }
}

template <class T> void add_new(std::vector<T> &to, const std::vector<T> &more) {
  for (const T &item : more)
    if (std::ranges::find(to, item) == to.end())
      to.push_back(item);
}

} // namespace

void Citations::add(const Citations &more) {
  add_new(commits, more.commits);
  add_new(prs, more.prs);
}

Claims read_claims(std::string_view body) {
  static const Phrase of_interest(R"(revert|#\d|/pull/\d|PR ?\d|[0-9a-f]{7})");
  constexpr size_t longest = 32'768;
  body = body.substr(0, longest);
  Claims claims;
  if (!of_interest.occurs_in(body))
    return claims;
  for (const std::string &sentence : sentences_of(body))
    read_sentence(sentence, claims);
  claims.reverted.add(listed_as_reverted(body));
  return claims;
}

Citations cited_as_whole(std::string_view text) {
  static const Phrase closes(
      R"( *(?:$|[,.;:!("\[]|- )| +(?:and|as|because|due|since|for now|to (?:fix|unbreak|investigate))"
      R"(|while|until|which|that|it|again|temporarily|after|with|in favou?r)\b)");
  static const Phrase own_pr(R"( \(#\d+\)$)");
  Citations whole;
  Citations cited;
  while (take_citation(text, cited)) {
    if (closes.opens(text))
      whole = cited;
    if (own_pr.opens(text) || !take_separator(text))
      break;
  }
  return whole;
}

Citations fixed_by_title(std::string_view title) {
  static const Phrase own_pr(R"( *\(#\d+\) *$)");
  static const Phrase fixes(R"(\b(?:fix(?:e[sd]|ing|up)?|unbreak|repair|follow[ -]?(?:up|on))\b)");
  static const Phrase test_of_a_fix(R"(\btests?(?: cases?)? for\b.*\bfix)");
  static const Phrase after(R"(\b(?:after|broken (?:by|in)):? +(?:merging |landing )?)");
  static const Phrase partly_reverts(R"(\brevert(?:s|ing)? +)");
  std::string text(title);
  RE2::Replace(&text, own_pr, "");
  if (speaks_of_a_part(text) && partly_reverts.occurs_in(text)) {
    Citations cited = cited_after(partly_reverts, text);
    cited.add(causes_in(text));
    return cited;
  }
  return fixes.occurs_in(text) && !test_of_a_fix.occurs_in(text) ? causes_in(text)
                                                                 : cited_after(after, text);
}

bool speaks_of_a_part(std::string_view text) {
  static const Phrase part(
      R"(\b(?:partially|partly|partial revert|in part|(?:parts?|portions?|pieces?|bits?|some|most|half))"
      R"( (?:of|from))\b|[(\[]partial[)\]])");
  return part.occurs_in(text);
}

} // namespace culprit
