// bot.h - The one thread that talks to GitHub: comments first, and the index with what is left.
#pragma once
#include "server/github/accusations.h"
#include "server/github/poster.h"
#include "server/github/pull_index.h"

namespace culprit::github {

struct BotOptions {
  GitHubConfig github;
  CommentOptions comments;
  std::vector<Area> areas;
  std::string branch; ///< The watched one; may be empty.
};

/// To be called at every start, with or without GitHub, before any comment is decided. If it has
/// changed what may be posted, nothing that was recorded before is posted any more.
void apply_settings(Store &store, const BotOptions &options);

class Bot {
public:
  /// `caught_up` tells whether triage has nothing left to do.
  Bot(Store &store, BotOptions options, Credentials credentials, std::function<bool()> caught_up);

  /// Works until stopped. Outlives errors.
  void run(const std::stop_token &stop);

  struct Status {
    Channel::Status channel;
    std::string error; ///< Why nothing, or no list, can be read at present.
    std::optional<Time> last_poll;
    std::map<std::string, int> waiting;
  };
  Status status();
  const BotOptions &options() const { return options_; }

private:
  bool step();
  bool has_spare_quota();
  void save_limit();
  void publish(const std::string &error);

  Store &store_;
  const BotOptions options_;
  std::function<bool()> caught_up_;
  bool has_caught_up_ = false;
  std::stop_source requests_;
  Session session_;
  Poster poster_;
  std::optional<AccusationWatch> accusations_;
  std::optional<PullIndex> index_;
  Time saved_limit_ = 0;
  std::mutex status_mutex_;
  Status status_;
};

} // namespace culprit::github
