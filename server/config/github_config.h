// github_config.h - How GitHub is reached. The secrets themselves are never part of the config.
#pragma once
#include <cstdint>
#include <string>

namespace culprit {

struct GitHubConfig {
  std::string repo; ///< "OWNER/NAME". While it is empty, GitHub is not contacted.
  std::string api_url;
  std::string token_file, private_key_file;
  std::int64_t app_id = 0, installation_id = 0;
  bool open_pulls = false;
  double poll_seconds = 0, timeout_seconds = 0;
  double retry_seconds = 0; ///< The first pause after a failure.
  double write_seconds = 0; ///< The least time between two writes.
};

} // namespace culprit
