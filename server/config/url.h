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

} // namespace culprit
