// comment_policy.h - The operator's say in who hears from the bot. All of it comes from the config.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

struct CommentPolicy {
  bool post = false;
  bool on_commit = false; ///< Comments go on the commit even if it has a PR.
  std::int64_t hourly_cap = 0;
  /// The pilot. If either has entries, only what one of them covers is posted. Builders are globs.
  std::vector<std::string> builders, areas;
  /// Builders that never cause a comment: by tag, and by globs of their name or a build's address.
  std::vector<std::string> silent_tags, silent_builders, silent_urls;
  std::string reply_to; ///< The login of a bot whose wrong blames get a reply; may be empty.
};

} // namespace culprit
