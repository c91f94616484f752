#include "server/triage/secrets.h"

#include <re2/re2.h>

namespace culprit {

bool looks_secret(std::string_view line) {
  static const RE2 secret(
      // Formats that say what they are.
      R"(\bgh[pousr]_[A-Za-z0-9]{8}|\bgithub_pat_\w{8}|\bglpat-[\w-]{8}|\bxox[abeprs]-[\w-]{8})"
      R"(|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30}|\b(?:npm|hf)_[A-Za-z0-9]{30})"
      R"(|\bsk[-_](?:live|proj|ant)[-_][\w-]{8}|\beyJ[\w-]{8,}\.[\w-]{8}|PRIVATE KEY(?: BLOCK)?-----)"
      R"(|\bMII[A-Za-z0-9+/]{55})"
      // Addresses and headers.
      R"(|://[^/\s:@]*:[^/\s@]+@|[?&](?i:sig|signature|x-amz-signature|\w*token|key)=[^&\s]{8})"
      R"(|(?i:\bauthorization["']?: *["']?\w+ +\S{8}|\bbearer +[\w.~+/-]{16}))"
      // The environment, options, and settings.
      R"(|\b(?:\w*_)?(?:TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|(?:API|ACCESS|PRIVATE)_?KEY))"
      R"((?:_[A-Z_]*)?=[^\s=]|--(?i:password|passwd|token|secret|api-key)[= ]+[^\s-])"
      R"(|(?i:password|passwd|secret|api[_-]?key|access[_-]?key)["']? *(?:=|: ) *["']?[^\s"'=]{4})"
      R"(|(?i:token)["']? *[:=] *["']?[\w+/-]{20,}(?:["'\s=,;]|$))",
      RE2::Latin1);
  return RE2::PartialMatch(line, secret);
}

} // namespace culprit
