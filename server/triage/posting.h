// posting.h - May a recorded text go to GitHub, and what is the next step towards that?
//
// Whether a text may ever be posted is settled when it is first recorded, so no later change of the
// config releases a backlog. When it is posted depends on the moment: the pause, the cap, a mute.
#pragma once
#include "server/triage/comment_policy.h"
#include "storage/records/incident.h"
#include "storage/records/post.h"

namespace culprit {

bool is_silent(const CommentPolicy &policy, const BuilderShare &share,
               const std::vector<std::string> &tags);

/// How a new text about these builders and areas starts out.
Delivery first_delivery(const CommentPolicy &policy, const std::vector<std::string> &builders,
                        const std::vector<std::string> &areas);

/// What triage now wants a post to say.
struct Draft {
  std::string body;
  bool wanted = false;
  Time built_at = 0;
  Delivery delivery = Delivery::Recorded; ///< As if it were new.
};
/// Returns whether that changed the post.
bool revise(Post &post, const Draft &draft);

/// What bears on a post at one moment.
struct Moment {
  Instant now = 0;
  bool paused = false;
  bool muted = false;     ///< Its incident is, and the text is no retraction.
  bool undecided = false; ///< Triage may be about to change the text.
  int sent_last_hour = 0;
  std::optional<Post> retracted; ///< For a retraction, the comment that it is about.
};

enum class PostAction {
  Rest,   ///< Nothing, until the text changes.
  Wait,   ///< Nothing at this moment.
  Verify, ///< Ask which PR the commit came from.
  Search, ///< Find out whether an earlier request created it.
  Create,
  Edit,
  Drop,
  Expire,
};

struct NextStep {
  PostAction action = PostAction::Rest;
  std::string_view awaited; ///< For Wait.
};
NextStep next_step(const Post &post, const CommentPolicy &policy, const Moment &moment);

/// Whether GitHub holds the post's text. It may have trimmed it.
bool is_current(const Post &post);

/// The pause after `failures` in a row: `first`, doubled each time, up to 120 times `first`.
double retry_delay(int failures, double first);

} // namespace culprit
