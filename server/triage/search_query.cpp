#include "server/triage/search_query.h"

#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {

std::optional<BuildLink> read_build_link(std::string_view url) {
  static const RE2 form(
      R"((?:https?://)?([^\s#]*?)/*(?:#/?|/)builders/([^/\s]+)/builds/(\d+)(?:[/?#]\S*)?)",
      RE2::Latin1);
  BuildLink address;
  if (!RE2::FullMatch(url, form, &address.site, &address.builder, &address.number))
    return std::nullopt;
  address.site = lowercase(address.site);
  return address;
}

SearchQuery read_search_query(std::string_view typed) {
  static const RE2 commit_url(R"(\S*/commits?/([[:xdigit:]]{7,64})(?:[/?#.]\S*)?)", RE2::Latin1);
  static const RE2 pull_url(R"(\S*/pull/(\d+)(?:[/?#.]\S*)?)", RE2::Latin1);
  static const RE2 pull_number(R"((?i)(?:pr ?#?|(?:[\w.-]+/[\w.-]+)?#)?(\d+))", RE2::Latin1);
  static const RE2 hash("[[:xdigit:]]{7,64}", RE2::Latin1);
  static const RE2 lit_line(R"([A-Z]+: (.+ :: .+?)(?: \(\d+ of \d+\))?)", RE2::Latin1);
  static const RE2 diagnostic(R"(.*?[:)] ?(?:fatal )?(?:error|warning): (.+))", RE2::Latin1);

  typed = trim(typed);
  const std::string_view line = trim(typed.substr(0, typed.find('\n')));
  SearchQuery query{.build = read_build_link(line)};
  int pr = 0;
  if (query.build || RE2::FullMatch(line, commit_url, &query.hash))
    return query;
  if (RE2::FullMatch(line, pull_url, &pr))
    return {.pr = pr};
  if (RE2::FullMatch(line, pull_number, &pr))
    query.pr = pr;
  if (RE2::FullMatch(line, hash))
    query.hash = line;
  if (!RE2::FullMatch(line, lit_line, &query.text) &&
      !RE2::FullMatch(line, diagnostic, &query.text))
    query.text = line;
  return query;
}

} // namespace culprit
