// base64.h - The two kinds of Base64 that GitHub uses, through OpenSSL.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace culprit::github {

/// The URL-safe alphabet without padding, as in a JWT.
std::string encode_base64url(std::string_view bytes);
/// The standard alphabet, in lines.
std::optional<std::string> decode_base64(std::string_view text);

} // namespace culprit::github
