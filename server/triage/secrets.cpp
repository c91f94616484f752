#include "server/triage/secrets.h"

#include <re2/re2.h>

namespace culprit {
namespace {

const RE2 &pattern() {
  static const RE2 secret(
      // Formats that say what they are.
      R"(\bgh[pousr]_[A-Za-z0-9]{8}|gh[pousr]_[A-Za-z0-9]{24}|github_pat_\w{8}|\bglpat-[\w-]{8}|\bxox[abeprs]-[\w-]{8})"
      R"(|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30}|\b(?:npm|hf)_[A-Za-z0-9]{30})"
      R"(|\bsk[-_](?:live|proj|ant)[-_][\w-]{8}|\beyJ[\w-]{8,}\.[\w-]{8}|PRIVATE KEY(?: BLOCK)?-----)"
      R"(|\bMII[A-Za-z0-9+/]{55}|\bb3BlbnNzaC1rZXk|\bpypi-AgE[\w-]{8}|\bdckr_pat_[\w-]{8})"
      R"(|\bya29\.[\w-]{16}|hooks\.slack\.com/services/\w|/api/webhooks/\d+/[\w-]{8})"
      // Addresses and headers.
      R"(|://[^/\s:@]*:[^/\s@]+@|://[\w-]{20,}@|[?&](?i:sig|signature|x-amz-signature|\w*token|key)=[^&\s]{8})"
      R"(|(?i:\bauthorization["']?: *["']?\w+ +\S{8}|\bbearer +[\w.~+/-]{16}))"
      // The environment, options, and settings.
      R"(|\b(?:\w*_|D)?(?:TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|(?:API|ACCESS|PRIVATE)_?KEY))"
      R"((?:_[A-Z_]*)?=[^\s=]|--(?i:password|passwd|token|secret|api-key)[= ]+[^\s-])"
      R"(|\b[A-Z]\w*_(?:TOKEN["']?: +|(?:KEY|AUTH|PAT)=)["']?[\w+/.~-]{12}|PASSPHRASE=[^\s=])"
      R"(|\b(?:DB|DATABASE|MYSQL|SQL|REDIS|FTP|SMTP|SSH|PROXY|USER|ADMIN|WORKER)_(?:PASS|PWD)=[^\s=])"
      R"(|\bcurl\b.* (?:-u *|--user +)["']?[^\s:]+:\S|\bsshpass +-p *\S)"
      R"(|(?i:password|passwd|secret|(?:api|access|account)[_-]?key)["']? *(?:=|: ) *["']?[^\s"'=]{4})"
      R"(|(?i:token)["']? *[:=] *["']?[\w+/-]{20,}(?:["'\s=,;]|$))",
      RE2::Latin1);
  return secret;
}

bool is_space(char c) { return c == ' ' || c == '\t'; }

/// Where the word ends that starts at `begin` and reaches at least to `least`.
size_t end_of_word(std::string_view line, size_t begin, size_t least) {
  char quote = 0;
  for (size_t at = begin; at < line.size(); ++at)
    if (quote != 0)
      quote = line[at] == quote ? '\0' : quote;
    else if (line[at] == '"' || line[at] == '\'')
      quote = line[at];
    else if (at >= least && is_space(line[at]))
      return at;
  return line.size();
}

} // namespace

bool looks_secret(std::string_view line) { return RE2::PartialMatch(line, pattern()); }

std::vector<std::string_view> secret_words(std::string_view line) {
  std::vector<std::string_view> words;
  re2::StringPiece match;
  for (size_t end = 0; pattern().Match(line, end, line.size(), RE2::UNANCHORED, &match, 1);) {
    const auto start = static_cast<size_t>(match.data() - line.data());
    size_t begin = start;
    while (begin > end && !is_space(line[begin - 1]))
      --begin;
    end = end_of_word(line, begin, start + match.size() - 1);
    end = std::max(end, start + match.size());
    words.push_back(line.substr(begin, end - begin));
  }
  return words;
}

} // namespace culprit
