#include "server/cli/daemon_setup.h"

#include "server/http/server.h"
#include "storage/backup.h"

#include <fmt/core.h>

namespace culprit {

PipelineOptions pipeline_options(const Config &config) {
  return {.repo = config.followed_repo(),
          .layout = config.layout,
          .parse = config.parse,
          .comments = {config.public_url, config.comments},
          .polled = !config.buildbot.empty(),
          .bisect = config.bisect};
}

std::optional<github::Credentials> load_credentials(const Config &config) {
  if (config.github.repo.empty())
    return std::nullopt;
  github::Credentials credentials(config.github);
  if (credentials.is_anonymous() && config.comments.post)
    throw std::runtime_error("posting needs credentials: CULPRIT_GITHUB_TOKEN, or 'token_file' or "
                             "'app_id' in the table [github]");
  return credentials;
}

std::vector<std::string> github_warnings(const Config &config,
                                         const github::Credentials &credentials) {
  std::vector<std::string> warnings;
  if (credentials.is_anonymous())
    warnings.emplace_back("without credentials, GitHub allows only 60 requests an hour");
  if (config.comments.post && config.public_url.empty())
    warnings.emplace_back("without public_url, comments have no link to their incident");
  return warnings;
}

std::filesystem::path existing_database(const std::string &data) {
  std::filesystem::path file = database_in(data);
  std::error_code error;
  if (!std::filesystem::exists(file, error))
    throw std::runtime_error(
        error ? fmt::format("cannot use the data folder '{}': {}", data, error.message())
              : fmt::format("there is no database in '{}'; give the daemon's --config or --data",
                            data));
  return file;
}

void announce(std::string_view what, const HttpServer &server) {
  fmt::print("culprit is serving {}at {}\n", what, server.url());
  std::fflush(stdout);
}

} // namespace culprit
