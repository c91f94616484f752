// invariants.h - What must hold for any input, shared by the property tests and the fuzzers.
#pragma once
#include "parsers/log_parser.h"
#include "parsers/text/decode.h"

#include <algorithm>

namespace culprit {

template <class Reader> void feed_in_chunks(Reader &reader, std::string_view bytes, size_t chunk) {
  for (size_t at = 0; at < bytes.size(); at += chunk)
    reader.feed(bytes.substr(at, chunk));
}

inline ParsedLog parse_in_chunks(std::string_view bytes, size_t chunk,
                                 const ParseOptions &options = {}) {
  LogParser parser(options);
  feed_in_chunks(parser, bytes, chunk);
  return parser.finish();
}

/// Every piece of text in a result.
inline std::vector<std::string> texts_of(const ParsedLog &log) {
  std::vector<std::string> texts = log.flaky_passes;
  const auto add = [&](const std::vector<std::string> &more) {
    texts.insert(texts.end(), more.begin(), more.end());
  };
  add(log.sections);
  if (const auto &r = log.report)
    add({r->builder, r->worker, r->step, r->url, r->title});
  for (const Failure &f : log.failures) {
    add({f.test, f.status, f.target, f.file, f.directive, f.key_line, f.summary, f.excerpt, f.cause,
         f.command, f.pass, f.advice, f.sanitizer});
    add(f.symbols);
    for (const Check &c : f.checks) {
      add({c.file, c.directive, c.message, c.expected, c.actual});
      add(c.variables);
    }
  }
  return texts;
}

/// The first promise that `log` breaks, or null.
inline const char *broken_promise(const ParsedLog &log, const ParseOptions &options = {}) {
  if (options.step_failed && log.failures.empty() && !log.truncated)
    return "a failed step has no failure";
  if (log.failures.size() > options.limits.failures)
    return "too many failures";
  if (log.finished_lit_runs < 0)
    return "a negative count of runs";
  for (const Failure &failure : log.failures)
    if (failure.signature.size() != 16 || failure.summary.empty())
      return "a failure lacks its signature or summary";
  for (const std::string &text : texts_of(log)) {
    if (text.size() > 12'000 || valid_utf8(text) != text)
      return "text is too long or is not UTF-8";
    if (text.find_first_of(std::string_view("\x1b\r\0", 3)) != std::string::npos)
      return "text holds a control character";
  }
  return nullptr;
}

} // namespace culprit
