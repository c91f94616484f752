#include "server/github/access.h"

#include "server/github/session.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit::github {
namespace {

class Probe {
public:
  Probe(const GitHubConfig &config, std::string bearer)
      : config_(config), channel_(config, {}), bearer_(std::move(bearer)) {}

  HttpReply get(const std::string &path) try {
    return channel_.send({.url = config_.api_url + path}, bearer_);
  } catch (const Error &error) {
    const char *remedy = "";
    if (error.trouble == Trouble::Credentials)
      remedy = "; replace the token, or the App's id and key";
    else if (error.trouble == Trouble::Missing || error.trouble == Trouble::Denied)
      remedy = "; see that 'repo' in the table [github] is right, and that the token or the App "
               "has been given access to it";
    throw std::runtime_error(error.what() + std::string(remedy));
  }

private:
  const GitHubConfig &config_;
  Channel channel_;
  std::string bearer_;
};

/// Only a POST gives an App a token, so its installation has to tell what it may do.
std::string check_app(const GitHubConfig &config, const Credentials &credentials,
                      const CommentPolicy &policy) {
  Probe probe(config, credentials.jwt(std::time(nullptr)));
  const std::string name = text_or_empty(parse_reply(probe.get("/app").body), "slug");
  const Json installation = parse_reply(probe.get("/repos/" + config.repo + "/installation").body);
  if (config.installation_id != 0 && installation.value("id", Json()) != config.installation_id)
    throw std::runtime_error(
        fmt::format("the App's installation on {} has the id {}; correct 'installation_id'",
                    config.repo, dump(installation.value("id", Json()))));
  const char *needed = policy.on_commit ? "contents" : "pull_requests";
  if (policy.post && text_or_empty(installation.value("permissions", Json()), needed) != "write")
    throw std::runtime_error(fmt::format("the App '{}' cannot comment on {}; grant it '{}: write'",
                                         name, config.repo, needed));
  return fmt::format("the App '{}' is installed on {}", name, config.repo);
}

} // namespace

std::string check_access(const GitHubConfig &config, const Credentials &credentials,
                         const CommentPolicy &policy) {
  if (credentials.is_app())
    return check_app(config, credentials, policy);
  Probe probe(config, credentials.token());
  const std::string login = credentials.is_anonymous()
                                ? "anyone"
                                : text_or_empty(parse_reply(probe.get("/user").body), "login");
  probe.get("/repos/" + config.repo + "/pulls?per_page=1");
  return fmt::format("{} can read {}{}", login, config.repo,
                     policy.post ? "; only a write can show whether the token may comment" : "");
}

} // namespace culprit::github
