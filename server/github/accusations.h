// accusations.h - Watches for the comments in which another bot blames a PR for a build.
//
// The repository has one list of all its comments, so this costs one request per poll.
#pragma once
#include "server/github/api.h"
#include "server/github/chore.h"
#include "server/pipeline/commenting.h"
#include "storage/store.h"

namespace culprit::github {

class AccusationWatch {
public:
  AccusationWatch(Store &store, Session &session, const GitHubConfig &config,
                  const CommentOptions &options);

  /// Reads the new comments, and records the replies that they are due. Returns false if it was not
  /// time for that. Throws only general Errors.
  bool step();
  const std::string &error() const { return poll_.error(); }

private:
  double poll_page();

  Store &store_;
  Session &session_;
  const GitHubConfig &config_;
  const CommentOptions &options_;
  Chore poll_;
  std::string next_;
  Time since_ = 0, newest_ = 0;
};

/// Makes the watch pass over all that was written before now.
void ignore_earlier_accusations(Db &db);

} // namespace culprit::github
