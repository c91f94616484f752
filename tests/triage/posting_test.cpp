#include "server/triage/posting.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace culprit {
namespace {

constexpr Time now = 1'700'000'000;

struct Situation {
  Post post{.verified = true,
            .body = "text\n",
            .wanted = true,
            .built_at = now,
            .delivery = Delivery::Queued};
  CommentPolicy policy{.post = true, .hourly_cap = 4};
  Moment moment{.now = now};

  void posted_as(const char *text) {
    post.delivery = Delivery::Posted;
    post.sent = text;
  }
  void retracting(Delivery comment, std::optional<Instant> comment_due) {
    post.kind = PostKind::Retraction;
    moment.retracted = {.delivery = comment, .next_try = comment_due};
  }
  PostAction action() const { return next_step(post, policy, moment).action; }
};

TEST(Posting, TakesTheNextStep) {
  using enum PostAction;
  using S = Situation;
  const std::tuple<const char *, void (*)(S &), PostAction> cases[] = {
      {"new", [](S &) {}, Create},
      {"its PR is only the title's word", [](S &s) { s.post.verified = false; }, Verify},
      {"a second short of a day", [](S &s) { s.post.built_at -= seconds_per_day - 1; }, Create},
      {"a day old", [](S &s) { s.post.built_at -= seconds_per_day; }, Expire},
      {"over already", [](S &s) { s.post.wanted = false; }, Drop},
      {"over, but perhaps sent", [](S &s) { s.post.wanted = false, s.post.unsure = true; }, Search},
      {"triage is not done", [](S &s) { s.moment.undecided = true; }, Wait},
      {"under the cap", [](S &s) { s.moment.sent_last_hour = 3; }, Create},
      {"at the cap", [](S &s) { s.moment.sent_last_hour = 4; }, Wait},
      {"a clearance at half of it",
       [](S &s) { s.post.kind = PostKind::Clearance, s.moment.sent_last_hour = 2; }, Wait},
      {"posted, and trimmed there", [](S &s) { s.posted_as("text"); }, Rest},
      {"an edit at the cap", [](S &s) { s.posted_as("old"), s.moment.sent_last_hour = 9; }, Edit},
      {"an edit after a week",
       [](S &s) { s.posted_as("old"), s.moment.now += 7 * seconds_per_day; }, Edit},
      {"a reply before its edit", [](S &s) { s.retracting(Delivery::Posted, 0); }, Wait},
      {"a reply to nothing", [](S &s) { s.retracting(Delivery::Deleted, {}); }, Drop},
      {"a late reply", [](S &s) { s.retracting(Delivery::Posted, {}), s.post.built_at = 0; },
       Create},
  };
  for (const auto &[name, arrange, action] : cases) {
    Situation situation;
    arrange(situation);
    EXPECT_EQ(situation.action(), action) << name;
  }
}

bool coin() { return *rc::gen::arbitrary<bool>(); }

Draft any_draft() {
  return {*rc::gen::element<std::string>("a", "b"), coin(), now,
          *rc::gen::element(Delivery::Recorded, Delivery::OutsidePilot, Delivery::Queued)};
}

RC_GTEST_PROP(Posting, WritesNothingWhileOffPausedOrMuted, ()) {
  Situation s;
  s.post.delivery = static_cast<Delivery>(*rc::gen::inRange<size_t>(0, names(Delivery()).size()));
  s.post.wanted = coin();
  if (coin())
    s.retracting(Delivery::Posted, {});
  *std::array{&s.moment.paused, &s.moment.muted, &s.policy.post}.at(*rc::gen::inRange(0, 3)) ^=
      true;
  RC_ASSERT(s.action() != PostAction::Create && s.action() != PostAction::Edit);
}

RC_GTEST_PROP(Posting, NoRevisionReleasesWhatWasWithheldOrDeleted, ()) {
  Situation s;
  s.post.delivery = *rc::gen::element(Delivery::Recorded, Delivery::Expired, Delivery::Deleted);
  for (int revisions = *rc::gen::inRange(1, 6); revisions > 0; --revisions) {
    revise(s.post, any_draft());
    RC_ASSERT(s.action() == PostAction::Rest);
  }
}

TEST(Posting, WhatWasDroppedIsQueuedAgainWhenItIsBlamedAgain) {
  Post post{.body = "retracted", .delivery = Delivery::Dropped};
  EXPECT_TRUE(revise(post, {"blaming", true, now, Delivery::Queued}));
  EXPECT_EQ(post.delivery, Delivery::Queued);
  EXPECT_EQ(post.built_at, now);
  EXPECT_FALSE(revise(post, {"blaming", true, now + 60, Delivery::Queued}));
}

TEST(Posting, RetriesEverMoreSlowlyUpToAnHour) {
  EXPECT_EQ(retry_delay(1, 30), 30);
  EXPECT_EQ(retry_delay(3, 30), 120);
  EXPECT_EQ(retry_delay(5000, 30), 3600);
}

} // namespace
} // namespace culprit
