// poster.h - Makes GitHub hold what the recorded posts say, once each.
//
// Creating a comment is not idempotent. So the attempt is stored before the request goes out, and a
// thread is always searched for the post's marker before anything is created in it. Each post has
// its own pause after a failure, so none holds up another.
#pragma once
#include "server/github/api.h"
#include "server/pipeline/commenting.h"
#include "server/triage/posting.h"
#include "storage/store.h"

namespace culprit::github {

class Poster {
public:
  /// PRs count only if they were merged into `branch`, unless that is empty.
  Poster(Store &store, Session &session, const GitHubConfig &config, const CommentOptions &options,
         std::string branch);

  /// Takes one post one step further, and returns false if none can be. Until triage has
  /// `caught_up` with the builds, nothing is created. Throws only general Errors.
  bool step(bool caught_up);

  /// How many posts wait for what, as of the last step.
  const std::map<std::string, int> &waiting() const { return waiting_; }

private:
  NextStep decide(Db &db, const Post &post) const;
  void carry_out(PostAction action, const Post &post);
  /// Changes the post as it is stored now, since triage may have revised it meanwhile.
  void update(const Post &post, const std::function<void(Db &, Post &)> &change);
  /// Takes the post off the due ones, unless triage has just given it more to do.
  void settle(Db &db, Post post) const;

  void verify(const Post &post);
  std::optional<int> find_pr(const Post &post);
  bool adopt(const Post &post, const std::vector<RemoteComment> &comments);
  /// Creates the post, unless it is there already or a last look shows that it is no longer due.
  void introduce(const Post &post);
  bool is_still_locked(const Post &post);
  /// Stores that a write is about to go out, and returns what to write, if that is still due.
  std::optional<std::string> begin_write(const Post &post, PostAction action);
  void create(const Post &post);
  void edit(const Post &post);
  bool was_deleted(const Post &post);
  void note_refusal(const Post &post, const std::string &body, const Error &error);
  /// A `refused` text is not sent again.
  void note_failure(const Post &post, const Error &error,
                    const std::optional<std::string> &refused);

  Store &store_;
  Session &session_;
  const GitHubConfig &config_;
  const CommentOptions &options_;
  std::string branch_;
  bool caught_up_ = false;
  std::map<std::string, int> waiting_;
};

} // namespace culprit::github
