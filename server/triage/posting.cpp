#include "server/triage/posting.h"

#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <cmath>

namespace culprit {
namespace {

bool shares_any(const std::vector<std::string> &a, const std::vector<std::string> &b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

/// Why nothing may be written for the post, if there is a reason.
std::optional<NextStep> hold(const CommentPolicy &policy, const Moment &moment) {
  if (!policy.post)
    return NextStep{PostAction::Wait, "off"};
  if (moment.paused)
    return NextStep{PostAction::Wait, "paused"};
  if (moment.muted)
    return NextStep{PostAction::Wait, "muted"};
  return std::nullopt;
}

/// The reply follows the edit, unless that keeps failing. It is owed however late it is and
/// whatever the cap.
NextStep next_for_retraction(const CommentPolicy &policy, const Moment &moment) {
  constexpr int awaited_edits = 3;
  const Post &comment = moment.retracted.value();
  if (comment.unsure || (comment.delivery == Delivery::Posted && comment.next_try &&
                         comment.attempts < awaited_edits))
    return {PostAction::Wait, "edit"};
  if (comment.delivery != Delivery::Posted)
    return {PostAction::Drop};
  return hold(policy, moment).value_or(NextStep{PostAction::Create});
}

} // namespace

bool is_silent(const CommentPolicy &policy, const BuilderShare &share,
               const std::vector<std::string> &tags) {
  return shares_any(tags, policy.silent_tags) || matches_any(policy.silent_builders, share.name) ||
         matches_any(policy.silent_urls, share.url);
}

Delivery first_delivery(const CommentPolicy &policy, const std::vector<std::string> &builders,
                        const std::vector<std::string> &areas) {
  if (!policy.post)
    return Delivery::Recorded;
  const bool covered = (policy.builders.empty() && policy.areas.empty()) ||
                       shares_any(areas, policy.areas) ||
                       std::ranges::any_of(builders, [&](const std::string &builder) {
                         return matches_any(policy.builders, builder);
                       });
  return covered ? Delivery::Queued : Delivery::OutsidePilot;
}

bool revise(Post &post, const Draft &draft) {
  const bool is_new = post.body.empty();
  const bool may_start = draft.wanted && (post.delivery == Delivery::Dropped ||
                                          post.delivery == Delivery::OutsidePilot);
  const bool starts = is_new || (may_start && draft.delivery != post.delivery);
  if (!starts && draft.body == post.body && draft.wanted == post.wanted)
    return false;
  if (starts) {
    post.delivery = draft.delivery;
    post.built_at = draft.built_at;
  }
  post.body = draft.body;
  post.wanted = draft.wanted;
  post.next_try = post.next_try.value_or(0); // A pause after a failure still holds.
  return true;
}

bool is_current(const Post &post) { return trim(post.sent) == trim(post.body); }

NextStep next_step(const Post &post, const CommentPolicy &policy, const Moment &moment) {
  if (post.unsure)
    return {PostAction::Search};
  if (post.delivery == Delivery::Posted)
    return is_current(post) ? NextStep()
                            : hold(policy, moment).value_or(NextStep{PostAction::Edit});

  const bool old = moment.now - static_cast<Instant>(post.built_at) >= seconds_per_day;
  const bool unverified = !post.verified && !post.on_commit;
  if (post.delivery != Delivery::Queued) // An operator who judges the record sees the right PR.
    return {unverified && !old && post.kind == PostKind::Comment ? PostAction::Verify
                                                                 : PostAction::Rest};
  if (!post.wanted)
    return {PostAction::Drop};
  if (post.kind == PostKind::Retraction)
    return next_for_retraction(policy, moment);
  if (old)
    return {PostAction::Expire};
  if (unverified)
    return {PostAction::Verify};
  if (const std::optional<NextStep> held = hold(policy, moment))
    return *held;
  if (moment.undecided)
    return {PostAction::Wait, "triage"};
  // Clearances leave half of the cap to the comments, which matter more.
  const std::int64_t cap =
      post.kind == PostKind::Clearance ? (policy.hourly_cap + 1) / 2 : policy.hourly_cap;
  return moment.sent_last_hour < cap ? NextStep{PostAction::Create}
                                     : NextStep{PostAction::Wait, "cap"};
}

double retry_delay(int failures, double first) {
  constexpr double most = 120;
  return first * std::min(most, std::exp2(std::max(failures, 1) - 1));
}

} // namespace culprit
