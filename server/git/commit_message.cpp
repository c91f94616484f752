#include "server/git/commit_message.h"

#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

/// The title that follows "Revert " or "Reland ", without its quotes.
std::string quoted_title(std::string_view rest) {
  if (!rest.starts_with('"'))
    return std::string(rest);
  rest.remove_prefix(1);
  return std::string(rest.substr(0, rest.rfind('"')));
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

std::optional<Undo> parse_undo(std::string_view title, std::string_view body) {
  static const RE2 verb(R"((?i)(?:\[[^\]]*\] ?)*(revert|re-?land|re-?apply|re-?commit):? +(.*))",
                        RE2::Latin1);
  static const RE2 reverts_commit(R"((?m)^This reverts commit\s+([0-9a-f]{7,40})\b)", RE2::Latin1);
  static const RE2 reverts_pr(R"((?m)^Reverts [\w.-]+/[\w.-]+#(\d{1,9})\b)", RE2::Latin1);
  static const RE2 partial(
      R"((?i)^[^"]*\b(?:part(?:ial|ially|ly) revert|revert (?:parts?|some) of))", RE2::Latin1);

  std::string word;
  std::string rest;
  const bool titled = RE2::FullMatch(title, verb, &word, &rest);
  Undo undo{.reland = titled && lowercase(word) != "revert", .title = quoted_title(rest)};
  re2::StringPiece unread(body);
  for (std::string hash; RE2::FindAndConsume(&unread, reverts_commit, &hash);)
    undo.commits.push_back(hash);
  if (int pr = 0; RE2::PartialMatch(body, reverts_pr, &pr))
    undo.pr = pr;
  if ((!titled && undo.commits.empty() && !undo.pr) || RE2::PartialMatch(title, partial))
    return std::nullopt;
  return undo;
}

} // namespace culprit
