// The dashboard's files, which the build embeds.
#include "server/http/routes.h"

namespace culprit {

std::string_view index_html();
std::string_view app_js();
std::string_view app_css();
std::string_view icon_svg();

Response get_page(const Call & /*call*/) {
  return {.content_type = "text/html; charset=utf-8",
          .body = std::string(index_html()),
          .headers = {{"Content-Security-Policy",
                       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                       "connect-src 'self'; base-uri 'none'; form-action 'none'; "
                       "frame-ancestors 'none'; require-trusted-types-for 'script'"},
                      {"Referrer-Policy", "no-referrer"}}};
}

Response get_missing_page(const Call &call) {
  Response page = get_page(call);
  page.status = 404;
  return page;
}

Response get_script(const Call & /*call*/) {
  return {.content_type = "text/javascript; charset=utf-8", .body = std::string(app_js())};
}

Response get_styles(const Call & /*call*/) {
  return {.content_type = "text/css; charset=utf-8", .body = std::string(app_css())};
}

Response get_icon(const Call & /*call*/) {
  return {.content_type = "image/svg+xml", .body = std::string(icon_svg())};
}

} // namespace culprit
