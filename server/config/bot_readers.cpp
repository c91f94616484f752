#include "server/config/bot_readers.h"

#include "server/config/url.h"

#include <re2/re2.h>

namespace culprit::config {
namespace {

void check_address(GitHubConfig &github, const toml::source_region &where) {
  try {
    github.api_url = base_url(github.api_url, "'api_url'");
  } catch (const std::runtime_error &error) {
    reject(where, error.what());
  }
  if (without_credentials(github.api_url) != github.api_url)
    reject(where, "'api_url' must hold no user or password; give a token with 'token_file'");
  if (is_loopback(github.api_url))
    return;
  if (!github.api_url.starts_with("https://"))
    reject(where, "'api_url' must start with https:// unless it is on loopback, since the token is "
                  "sent to it");
  // GitHub asks for the one, and works on a request for up to 10 s, which the other must outlast.
  if (github.write_seconds < 1 || github.retry_seconds < 15)
    reject(where, "'write_seconds' must be at least 1 and 'retry_seconds' at least 15, unless "
                  "'api_url' is on loopback");
}

Reader comment_place(bool &on_commit) {
  return [&on_commit](const toml::node &node) {
    std::string place;
    text(place)(node);
    if (place != "pull" && place != "commit")
      reject(node.source(), R"(expected "pull" or "commit")");
    on_commit = place == "commit";
  };
}

} // namespace

Reader github_table(GitHubConfig &github, const std::string &path) {
  return [&](const toml::node &node) {
    constexpr std::int64_t largest_id = std::int64_t{1} << 53;
    read_table(node, {{"repo", text(github.repo)},
                      {"api_url", text(github.api_url)},
                      {"token_file", file_path(github.token_file, path)},
                      {"app_id", whole_number(github.app_id, 1, largest_id)},
                      {"installation_id", whole_number(github.installation_id, 1, largest_id)},
                      {"private_key_file", file_path(github.private_key_file, path)},
                      {"open_pulls", flag(github.open_pulls)},
                      {"poll_seconds", number(github.poll_seconds, 0.01, 3600)},
                      {"timeout_seconds", number(github.timeout_seconds, 0.1, 300)},
                      {"retry_seconds", number(github.retry_seconds, 0.01, 600)},
                      {"write_seconds", number(github.write_seconds, 0, 600)}});
    if (!RE2::FullMatch(github.repo, R"(|[\w-]+/\.*[\w-][\w.-]*)"))
      reject(node.source(), R"('repo' must have the form "OWNER/NAME")");
    if (github.app_id == 0 && (github.installation_id != 0 || !github.private_key_file.empty()))
      reject(node.source(), "'installation_id' and 'private_key_file' need 'app_id'");
    if (github.app_id != 0 && !github.token_file.empty())
      reject(node.source(), "give either 'token_file' or 'app_id'");
    check_address(github, node.source());
  };
}

Reader comments_table(CommentPolicy &policy) {
  return [&policy](const toml::node &node) {
    constexpr std::int64_t largest_cap = 250; // With their retractions, GitHub's 500 an hour.
    read_table(node, {{"post", flag(policy.post)},
                      {"on", comment_place(policy.on_commit)},
                      {"hourly_cap", whole_number(policy.hourly_cap, 1, largest_cap)},
                      {"builders", texts(policy.builders)},
                      {"areas", texts(policy.areas)},
                      {"silent_tags", texts(policy.silent_tags)},
                      {"silent_builders", texts(policy.silent_builders)},
                      {"silent_urls", texts(policy.silent_urls)},
                      {"reply_to", text(policy.reply_to)}});
    add_once(policy.silent_tags, std::string("silent"));
  };
}

void check_comments(const Config &config, const toml::node &table) {
  const CommentPolicy &policy = config.comments;
  if (config.github.repo.empty() && (policy.post || !policy.reply_to.empty()))
    reject(table.source(), "'post' and 'reply_to' need 'repo' in the table [github]");
  const std::vector<Area> &areas = config.layout.areas;
  for (const std::string &name : policy.areas)
    if (std::ranges::find(areas, name, &Area::name) == areas.end())
      reject(table.source(), "'areas' has '" + name + "', but no area has that name");
}

} // namespace culprit::config
