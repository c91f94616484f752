#include "server/config/url.h"

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

namespace culprit {

bool is_web_url(std::string_view text) {
  using boost::urls::scheme;
  const auto url = boost::urls::parse_uri(text);
  return url && (url->scheme_id() == scheme::http || url->scheme_id() == scheme::https) &&
         !url->encoded_host().empty();
}

std::string base_url(std::string_view text, std::string_view setting) {
  std::string base(text.substr(0, text.find_first_of("?#")));
  if (!is_web_url(base))
    throw std::runtime_error(std::string(setting) +
                             " must be an address that starts with http:// or https://");
  while (base.ends_with('/'))
    base.pop_back();
  return base;
}

std::string without_credentials(std::string_view url) {
  return boost::urls::url(url).remove_userinfo().buffer();
}

} // namespace culprit
