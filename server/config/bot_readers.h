// bot_readers.h - The config's [github] and [comments] tables.
#pragma once
#include "server/config/config.h"
#include "server/config/readers.h"

namespace culprit::config {

/// `path` is the config's, and must outlive the reader.
Reader github_table(GitHubConfig &github, const std::string &path);
Reader comments_table(CommentPolicy &policy);

/// Rejects a [comments] table that the rest of the config cannot carry out.
void check_comments(const Config &config, const toml::node &table);

} // namespace culprit::config
