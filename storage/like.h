// like.h - Typed text as a pattern for `LIKE ? ESCAPE '\'`, which ignores the case of ASCII.
#pragma once
#include <optional>
#include <string>

namespace culprit {

/// Matches whatever contains `text`. With `in_json`, what JSON escapes matches anything: that is a
/// quick first test of a JSON column, which spares parsing most rows.
inline std::optional<std::string> containing(const std::optional<std::string> &text,
                                             bool in_json = false) {
  if (!text)
    return std::nullopt;
  std::string pattern = "%";
  for (const char c : *text) {
    if (in_json && (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ')) {
      pattern += pattern.ends_with('%') && !pattern.ends_with("\\%") ? "" : "%";
      continue;
    }
    if (c == '%' || c == '_' || c == '\\')
      pattern += '\\';
    pattern += c;
  }
  return pattern + "%";
}

/// SQL: whether the failure in the JSON `column` mentions some text. `quick` and `exact` name the
/// parameters that hold the two patterns.
inline std::string failure_mentions(const std::string &column, const std::string &quick,
                                    const std::string &exact) {
  return "(" + column + " LIKE " + quick + " ESCAPE '\\' AND EXISTS (SELECT 1 FROM json_each(" +
         column +
         ") j WHERE j.key IN ('test', 'file', 'target', 'summary', 'key_line', 'excerpt',"
         " 'signature') AND j.value LIKE " +
         exact + " ESCAPE '\\'))";
}

} // namespace culprit
