// config.h - The settings, from the built-in defaults and a TOML file.
#pragma once
#include "parsers/log_parser.h"
#include "server/bisect/settings.h"
#include "server/config/github_config.h"
#include "server/config/upkeep_config.h"
#include "server/triage/comment_policy.h"
#include "server/triage/layout.h"

namespace culprit {

struct Config {
  std::string listen, data, repo, buildbot;
  std::string public_url; ///< Where people reach the dashboard; comments link to it.
  std::string repo_url;   ///< The repository's web pages; the dashboard links to them.
  double backfill_days = 0, poll_seconds = 0;
  Layout layout;
  ParseOptions parse;
  GitHubConfig github;
  CommentPolicy comments;
  BisectSettings bisect;
  CloneConfig clone;
  RetentionConfig retention;

  /// Whether the daemon keeps a clone of its own. It never does beside one that it was given.
  bool keeps_clone() const { return repo.empty() && !clone.url.empty(); }
  /// The folder of the repository that the daemon follows; empty if there is none.
  std::string followed_repo() const;
};

Config default_config();

/// The defaults, overridden by `text`. `path` names the file in errors, and relative paths start
/// from its folder. Throws std::runtime_error for a syntax error, an unknown key or a bad value.
Config parse_config(std::string_view text, const std::string &path);
Config load_config(const std::string &path);

} // namespace culprit
