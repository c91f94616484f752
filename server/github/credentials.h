// credentials.h - The secret that the bot acts with: a token, or a GitHub App's private key.
//
// It comes from a file or the environment, and no message ever quotes it.
#pragma once
#include "server/config/github_config.h"
#include "storage/records/basics.h"

#include <memory>

struct evp_pkey_st;

namespace culprit::github {

class Credentials {
public:
  /// A file that the config names outranks CULPRIT_GITHUB_TOKEN and CULPRIT_GITHUB_APP_KEY. Throws
  /// std::runtime_error if the secret cannot be read or cannot be one.
  explicit Credentials(const GitHubConfig &config);

  bool is_app() const { return key_ != nullptr; }
  bool is_anonymous() const { return !is_app() && token_.empty(); }

  /// Empty for an App.
  const std::string &token() const { return token_; }
  /// The App's signed claim to be itself, which GitHub trades for a token.
  std::string jwt(Time now) const;

private:
  std::string token_;
  std::int64_t app_id_;
  std::shared_ptr<evp_pkey_st> key_;
};

} // namespace culprit::github
