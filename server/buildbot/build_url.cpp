#include "server/buildbot/build_url.h"

#include "server/config/url.h"
#include "storage/records/text.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace culprit {

BuildAddress parse_build_url(std::string_view url, const std::string &base) {
  static const RE2 page(R"((.*?)/*(?:#/?|api/v2/)builders/([\w.-]+)/builds/(\d{1,15})(?:[/?].*)?)",
                        RE2::Latin1);
  std::string master;
  BuildAddress address;
  if (!RE2::FullMatch(trim(url), page, &master, &address.builder, &address.number))
    throw std::runtime_error(
        "the address is not a build's, which ends like /#/builders/134/builds/6608");
  master = without_credentials(base_url(master, "the build's address"));
  if (master != without_credentials(base))
    throw std::runtime_error(fmt::format("the build is on {}, but the configured Buildbot is {}",
                                         master, without_credentials(base)));
  return address;
}

} // namespace culprit
