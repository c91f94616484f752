// json_string.h - Decodes the inside of a JSON string, eight bytes at a time where it can.
#pragma once
#include <string>
#include <string_view>

namespace culprit {

/// The length of what comes before the closing quote, or of all `text` if there is none.
size_t json_string_length(std::string_view text);

/// Moves about `bytes` from the front of `text` to `out`, without splitting a character. Returns
/// false at what RFC 8259 forbids, which is then at the front of `text`.
bool decode_json_string(std::string_view &text, size_t bytes, std::string &out);

} // namespace culprit
