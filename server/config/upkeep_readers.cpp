#include "server/config/upkeep_readers.h"

#include "server/config/url.h"
#include "storage/records/text.h"

#include <boost/url/parse.hpp>
#include <re2/re2.h>

#include <filesystem>

namespace culprit::config {
namespace {

/// No message quotes the address, since a password that is not encoded may be anywhere in it.
void take_credentials(CloneConfig &clone, const toml::source_region &where) {
  const auto url = boost::urls::parse_uri(clone.url);
  if (!url || url->has_query() || url->has_fragment() ||
      (!url->encoded_host().empty() && has(url->encoded_path(), "@")))
    reject(where, "this is no address of a repository; percent-encode a password's punctuation");
  if (!url->has_userinfo())
    return;
  if (!is_web_url(clone.url)) {
    if (url->has_password())
      reject(where, "only an https:// address can hold a password");
    return;
  }
  if (url->scheme_id() != boost::urls::scheme::https && !is_loopback(clone.url))
    reject(where, "an address with credentials must start with https:// unless it is on loopback");
  clone.user = url->user();
  clone.password = url->password();
  if (std::ranges::any_of(clone.user + clone.password, [](unsigned char c) { return c < ' '; }))
    reject(where, "the user and the password must hold no control character");
  clone.url = without_credentials(clone.url);
}

/// The three forms of git-fetch(1): an address, "HOST:PATH" for SSH, and a local path.
Reader remote(CloneConfig &clone, const std::string &path) {
  return [&](const toml::node &node) {
    text(clone.url)(node);
    if (has(clone.url, "://")) {
      take_credentials(clone, node.source());
    } else if (RE2::PartialMatch(clone.url, "^[^/]*:.*@")) {
      reject(node.source(), "an address with credentials must start with https://");
    } else if (!clone.url.empty() && !RE2::PartialMatch(clone.url, "^[^/]*:")) {
      file_path(clone.url, path)(node);
      clone.url = std::filesystem::absolute(clone.url);
    }
  };
}

Reader branch_name(std::string &name) {
  return [&name](const toml::node &node) {
    text(name)(node);
    if (!RE2::FullMatch(name, R"(\w[\w+-]*([./][\w+-]+)*)") || name.starts_with("refs/"))
      reject(node.source(), R"(expected a branch's name, such as "main" or "release/19.x")");
  };
}

} // namespace

Reader clone_table(CloneConfig &clone, const std::string &path) {
  return [&](const toml::node &node) {
    read_table(node, {{"url", remote(clone, path)},
                      {"branch", branch_name(clone.branch)},
                      {"path", file_path(clone.path, path)},
                      {"fetch_seconds", number(clone.fetch_seconds, 0.1, 86400)},
                      {"silence_seconds", number(clone.silence_seconds, 0.1, 86400)}});
  };
}

Reader retention_table(RetentionConfig &retention) {
  return [&retention](const toml::node &node) {
    read_table(node, {{"log_days", number(retention.log_days, 0.00001, 36500)},
                      {"log_gigabytes", number(retention.log_gigabytes, 0.000001, 1e6)}});
  };
}

} // namespace culprit::config
