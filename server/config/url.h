// url.h - Checks the web addresses that operators and clients give.
#pragma once
#include <string>
#include <string_view>

namespace culprit {

bool is_web_url(std::string_view text);

/// `text` without query, fragment and final slash, ready for paths to be added. Throws
/// std::runtime_error, naming `setting`, unless it is an http or https address.
std::string base_url(std::string_view text, std::string_view setting);

/// `url` without user name and password, for showing and storing.
std::string without_credentials(std::string_view url);

/// Whether the web address names this machine.
bool is_loopback(std::string_view url);

/// Whether `url` is a web address with the scheme, host and port of `base`, and no user.
bool is_same_origin(std::string_view url, std::string_view base);

/// `text` as one segment of a path.
std::string encode_segment(std::string_view text);

} // namespace culprit
