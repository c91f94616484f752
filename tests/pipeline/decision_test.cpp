// People's decisions, the timeline, and the record of what became of each blame.
#include "storage/health.h"
#include "storage/incidents.h"
#include "tests/pipeline/lab.h"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Starts with one failure that either of two commits may have caused.
class Decisions : public Lab {
protected:
  Decisions() {
    run_tests("b");
    first_ = land_bystander();
    second_ = land_bystander();
    run_tests("b", {traceless()});
  }
  void decide(Action action, const std::string &commit = "",
              std::optional<Time> until = std::nullopt) {
    pipeline_->decide(
        {.incident = 1, .action = action, .commit = commit, .until = until, .time = time_});
    EXPECT_GT(pipeline_->status().backlog.pending, 0);
    restart();
    pipeline_->drain();
    EXPECT_EQ(pipeline_->status().backlog.pending, 0);
  }
  std::vector<std::string_view> timeline() {
    std::vector<std::string_view> kinds;
    for (const Event &event : store_.read([](Db &db) { return load_timeline(db, 1, 100); }))
      kinds.push_back(to_string(event.kind));
    return kinds;
  }
  BlameRecord record() { return store_.read(load_blame_record); }
  std::string first_, second_;
};

TEST_F(Decisions, AConfirmationOutranksALaterPassAndCanBeWithdrawn) {
  decide(Action::Confirm, first_);
  EXPECT_THAT(commented(), ElementsAre(first_));
  Build narrowing = make_tests("b");
  narrowing.revision = first_;
  submit(narrowing);
  EXPECT_THAT(commented(), ElementsAre(first_));
  EXPECT_EQ(only_incident().verdict.confidence, 1);
  EXPECT_EQ(record().confirmed_by_people, 1);
  decide(Action::Clear);
  EXPECT_THAT(commented(CommentState::Retracted), ElementsAre(first_));
  EXPECT_EQ(only_incident().id, 1);
  EXPECT_EQ(record().retracted, 1);
}

TEST_F(Decisions, ARejectionLeavesTheOtherSuspectAndThenNobody) {
  run_tests("b", {traceless()});
  decide(Action::Reject, second_);
  EXPECT_THAT(commented(), ElementsAre(first_));
  decide(Action::Reject, first_);
  EXPECT_THAT(commented(), IsEmpty());
  EXPECT_EQ(only_incident().verdict.cause, Cause::Unrelated);
}

TEST_F(Decisions, ARejectedBlameIsNotRevivedByAnotherTest) {
  run_tests("late");
  const std::string commit = land_key("laneBudget");
  run_tests("b", {traceless(), keyed("laneBudget")});
  pipeline_->decide({.incident = 2, .action = Action::Reject, .commit = commit});
  run_tests("late", {keyed("laneBudget", "Other/c.ll")});
  EXPECT_THAT(commented(CommentState::Retracted), ElementsAre(commit));
}

TEST_F(Decisions, AFlakeMarkHoldsForItsRunAndTheNextStrike) {
  decide(Action::Flake);
  for (const bool fails : {true, true, true, false, true, true}) {
    land_bystander();
    run_tests("b", fails ? std::vector{traceless()} : std::vector<SampleTest>());
    EXPECT_EQ(incidents().at(0).verdict.cause, Cause::Flaky);
  }
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Decisions, AMuteHoldsTheCommentUntilItsDate) {
  const Time until = std::time(nullptr) + 3600;
  decide(Action::Mute, "", until);
  decide(Action::Confirm, first_);
  EXPECT_EQ(only_incident().muted_until, until);
  EXPECT_THAT(comments(), IsEmpty());
  decide(Action::Mute, "", until - 7200);
  EXPECT_EQ(only_incident().muted_until, std::nullopt);
  EXPECT_THAT(commented(), ElementsAre(first_));
}

TEST_F(Decisions, TheTimelineTellsTheStoryAndTheRecordCountsTheRevert) {
  Build pass = make_tests("other");
  pass.revision = first_;
  submit(pass);
  run_tests("other", {traceless()});
  const std::string revert = land_revert(second_);
  run_tests("b");
  land("llvm/lib/IR/Again.cpp", "int f();", "Reland \"Change\"",
       "This reverts commit " + revert + ".");
  pipeline_->drain();
  EXPECT_THAT(timeline(), ElementsAre("opened", "judged", "spread", "narrowed", "judged",
                                      "reverted", "relanded"));
  EXPECT_EQ(record().blames, 1);
  EXPECT_EQ(record().reverted, 1);
}

TEST_F(Decisions, OnlyAFixThatIsTiedToTheBlameConfirmsIt) {
  for (const bool named : {false, true}) {
    const std::string key = named ? "namedBudget" : "otherBudget";
    land_key(key);
    const int pr = pr_;
    run_tests("b", {traceless(), keyed(key)});
    const std::string fix = land("llvm/lib/IR/" + key + ".cpp", "int f();",
                                 named ? "Fix test after #" + std::to_string(pr) + "." : "Change");
    run_tests("b", {traceless()});
    EXPECT_EQ(incidents().back().fix.value().sha, fix);
    EXPECT_EQ(record().fixed, named ? 1 : 0);
  }
}

} // namespace
} // namespace culprit
