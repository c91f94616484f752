#include "server/github/poster.h"

#include "server/github/clock.h"
#include "server/github/pause.h"
#include "server/pipeline/clearing.h"
#include "server/triage/grouping.h"
#include "storage/comments.h"
#include "storage/commits.h"
#include "storage/decisions.h"
#include "storage/posts.h"
#include "storage/records/text.h"

#include <spdlog/spdlog.h>

namespace culprit::github {
namespace {

Thread thread_of(const Post &post) { return {post.thread(), post.commit}; }

std::string_view first_line(std::string_view body) { return trim(parsing::before(body, "\n")); }

bool is_final(PostAction action) {
  return action == PostAction::Rest || action == PostAction::Drop || action == PostAction::Expire;
}

/// No earlier request has created the post.
void note_absence(Db & /*db*/, Post &post) {
  post.unsure = false;
  post.sent_at.reset();
}

void clear_failure(Post &post) {
  post.attempts = 0;
  post.error.clear();
  post.failed_at.reset();
  post.locked = false;
  post.next_try = 0;
}

void note_arrival(Post &post, const RemoteComment &comment, const std::string &body) {
  clear_failure(post);
  post.delivery = Delivery::Posted;
  post.remote_id = comment.id;
  post.url = comment.url;
  post.sent = body;
  post.unsure = false;
  spdlog::info("the {} for {} is at {}", to_string(post.kind), short_sha(post.commit), post.url);
}

void note_deletion(Db & /*db*/, Post &post) {
  post.delivery = Delivery::Deleted;
  post.url.clear();
  clear_failure(post);
}

bool lacks(const std::vector<RemoteComment> &thread, const Post &post) {
  return std::ranges::find(thread, post.remote_id, &RemoteComment::id) == thread.end();
}

/// A person's decision, a revert or a build has been accepted, and the comment is yet to show it.
bool is_undecided(Db &db, const std::string &commit) {
  const std::string key = blame_key(commit);
  return is_comment_queued(db, key) || has_unapplied_decisions(db) || awaits_judging(db, key);
}

bool is_muted(Db &db, const std::string &commit) {
  const std::optional<Comment> comment = find_comment(db, commit);
  if (!comment || comment->state == CommentState::Retracted)
    return false;
  const std::optional<Incident> incident = follow_incident(db, comment->incident);
  return incident && incident->muted_until;
}

} // namespace

Poster::Poster(Store &store, Session &session, const GitHubConfig &config,
               const CommentOptions &options, std::string branch)
    : store_(store), session_(session), config_(config), options_(options),
      branch_(std::move(branch)) {}

bool Poster::step(bool caught_up) {
  caught_up_ = caught_up;
  waiting_.clear();
  std::vector<Id> finished;
  std::optional<std::pair<PostAction, Post>> next;
  store_.read([&](Db &db) {
    std::vector<Post> due = due_posts(db, wall_clock());
    // What keeps failing goes last, since each timeout takes long.
    std::ranges::stable_sort(due, {}, [](const Post &post) {
      return std::tuple(post.attempts, post.kind, post.delivery != Delivery::Queued);
    });
    for (Post &post : due)
      if (const auto [action, awaited] = decide(db, post); action == PostAction::Wait)
        ++waiting_[std::string(awaited)];
      else if (is_final(action))
        finished.push_back(post.id);
      else if (!next)
        next.emplace(action, std::move(post));
  });
  if (!finished.empty())
    store_.write([&](Db &db) {
      for (const Id id : finished)
        settle(db, load_post(db, id));
    });
  if (!next)
    return !finished.empty();
  try {
    carry_out(next->first, next->second);
  } catch (const Error &error) {
    if (error.is_general())
      throw;
    note_failure(next->second, error, std::nullopt);
  }
  return true;
}

NextStep Poster::decide(Db &db, const Post &post) const {
  constexpr Instant hour = 3600;
  Moment moment{.now = wall_clock(),
                .paused = load_pause(db).has_value(),
                .undecided = !caught_up_ || is_undecided(db, post.commit)};
  moment.sent_last_hour = count_sent_posts(db, moment.now - hour);
  if (post.kind == PostKind::Retraction)
    moment.retracted = find_post(db, post.commit, PostKind::Comment);
  // Loading the incident is the costly part, so it is left until it decides.
  const NextStep unmuted = next_step(post, options_.policy, moment);
  moment.muted = (unmuted.action == PostAction::Create || unmuted.action == PostAction::Edit) &&
                 post.kind != PostKind::Clearance && is_muted(db, post.commit);
  return moment.muted ? next_step(post, options_.policy, moment) : unmuted;
}

void Poster::carry_out(PostAction action, const Post &post) {
  if (action == PostAction::Verify)
    verify(post);
  else if (action == PostAction::Search)
    adopt(post, list_comments(session_, thread_of(post)));
  else if (is_still_locked(post))
    throw Error(Trouble::Locked, post.error);
  else if (action == PostAction::Edit)
    edit(post);
  else
    introduce(post);
}

void Poster::introduce(const Post &post) {
  const std::vector<RemoteComment> thread = list_comments(session_, thread_of(post));
  if (adopt(post, thread))
    return;
  if (post.kind == PostKind::Retraction) {
    const Post comment =
        store_.read([&](Db &db) { return find_post(db, post.commit, PostKind::Comment); }).value();
    if (lacks(thread, comment))
      update(comment, note_deletion);
  } else if (post.kind == PostKind::Clearance) { // Otherwise it is revised only after each poll.
    record_clearance(store_, post.pr.value(), options_);
  }
  create(post);
}

void Poster::update(const Post &post, const std::function<void(Db &, Post &)> &change) {
  store_.write([&](Db &db) {
    Post stored = load_post(db, post.id);
    change(db, stored);
    save_post(db, stored);
  });
}

void Poster::settle(Db &db, Post post) const {
  const PostAction action = decide(db, post).action;
  if (!is_final(action))
    return;
  if (action != PostAction::Rest)
    post.delivery = action == PostAction::Drop ? Delivery::Dropped : Delivery::Expired;
  if (post.delivery != Delivery::Expired) // There, the error tells why it is.
    clear_failure(post);
  post.next_try.reset();
  save_post(db, post);
}

std::optional<int> Poster::find_pr(const Post &post) {
  std::vector<int> unproven;
  for (const PullRow &row : pulls_with_commit(session_, post.commit)) {
    if (!row.merged || (!branch_.empty() && row.pull.base != branch_))
      continue;
    if (row.merge_commit == post.commit)
      return row.pull.number;
    if (!row.merge_commit)
      unproven.push_back(row.pull.number);
  }
  if (post.pr)
    add_once(unproven, *post.pr);
  for (const int number : unproven)
    if (was_merged_as(session_, number, post.commit))
      return number;
  return std::nullopt;
}

void Poster::verify(const Post &post) {
  const std::optional<int> pr = find_pr(post);
  update(post, [&](Db &db, Post &stored) {
    clear_failure(stored);
    if (!pr && !stored.looked_up) { // The lookup may lag behind a fresh merge.
      stored.looked_up = true;
      stored.next_try = wall_clock() + config_.retry_seconds;
      return;
    }
    stored.verified = true;
    if (stored.kind == PostKind::Comment) {
      stored.pr = pr;
      set_comment_pr(db, post.commit, pr);
      set_commit_pr(db, post.commit, pr);
    } else if (pr != stored.pr) { // It cleared a commit that is not the PR's.
      stored.delivery = Delivery::Recorded;
    }
  });
}

/// Anyone can paste a marker, so the author counts too.
bool Poster::adopt(const Post &post, const std::vector<RemoteComment> &comments) {
  const std::string login = session_.login();
  const auto own = std::ranges::find_if(comments, [&](const RemoteComment &comment) {
    return comment.author == login && first_line(comment.body) == first_line(post.body);
  });
  if (own != comments.end())
    update(post, [&](Db &, Post &stored) { note_arrival(stored, *own, own->body); });
  else if (post.unsure)
    update(post, note_absence);
  return own != comments.end();
}

bool Poster::is_still_locked(const Post &post) {
  return post.locked && post.thread() && get_pull(session_, *post.thread()).locked;
}

std::optional<std::string> Poster::begin_write(const Post &post, PostAction action) {
  session_.channel().await_write();
  std::optional<std::string> body;
  update(post, [&](Db &db, Post &stored) {
    if (decide(db, stored).action != action)
      return;
    body = stored.body;
    stored.sent.clear();
    if (action == PostAction::Create) {
      stored.unsure = true;
      stored.sent_at = wall_clock();
    }
    // After a crash, the request gets time to land before anything else is tried.
    stored.next_try = wall_clock() + config_.retry_seconds;
  });
  return body;
}

void Poster::create(const Post &post) {
  const std::optional<std::string> body = begin_write(post, PostAction::Create);
  if (!body)
    return;
  try {
    const RemoteComment comment = create_comment(session_, thread_of(post), *body);
    update(post, [&](Db &, Post &stored) { note_arrival(stored, comment, *body); });
  } catch (const Error &error) {
    if (error.trouble != Trouble::Unknown)
      update(post, note_absence);
    note_refusal(post, *body, error);
  }
}

void Poster::edit(const Post &post) {
  const std::optional<std::string> body = begin_write(post, PostAction::Edit);
  if (!body)
    return;
  try {
    edit_comment(session_, thread_of(post), post.remote_id, *body);
    update(post, [&](Db &, Post &stored) {
      clear_failure(stored);
      stored.sent = *body;
    });
  } catch (const Error &error) {
    if (error.trouble == Trouble::Missing && was_deleted(post))
      update(post, note_deletion);
    else
      note_refusal(post, *body, error);
  }
}

/// A 404 may also mean that the repository is hidden for now, so the thread has to show it.
bool Poster::was_deleted(const Post &post) {
  return lacks(list_comments(session_, thread_of(post)), post);
}

void Poster::note_refusal(const Post &post, const std::string &body, const Error &error) {
  if (error.is_general())
    throw Error(error);
  // A commit has no field that would show it unlocked.
  const bool final =
      error.trouble == Trouble::Invalid || (error.trouble == Trouble::Locked && !post.thread());
  note_failure(post, error, final ? std::optional(body) : std::nullopt);
}

void Poster::note_failure(const Post &post, const Error &error,
                          const std::optional<std::string> &refused) {
  update(post, [&](Db &, Post &stored) {
    stored.error = error.what();
    stored.failed_at = wall_clock();
    stored.locked = stored.locked || error.trouble == Trouble::Locked;
    stored.next_try = wall_clock() + retry_delay(++stored.attempts, config_.retry_seconds);
    if (refused == stored.body)
      stored.next_try.reset();
  });
}

} // namespace culprit::github
