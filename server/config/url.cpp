#include "server/config/url.h"

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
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

bool is_loopback(std::string_view url) {
  using boost::urls::host_type;
  const boost::urls::url_view view(url);
  if (view.host_type() == host_type::ipv4)
    return view.host_ipv4_address().to_bytes()[0] == 127;
  return view.host_type() == host_type::ipv6 ? view.host_ipv6_address().is_loopback()
                                             : view.host() == "localhost";
}

bool is_same_origin(std::string_view url, std::string_view base) {
  const auto view = boost::urls::parse_uri(url);
  return view && view->encoded_origin() == boost::urls::url_view(base).encoded_origin();
}

std::string encode_segment(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

} // namespace culprit
