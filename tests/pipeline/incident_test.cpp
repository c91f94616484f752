// How incidents and comments live and end.
#include "server/pipeline/views.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/incidents.h"
#include "tests/pipeline/lab.h"
#include "tests/support/shell.h"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Starts with one blamed commit, on the builder "b".
class Incidents : public Lab {
protected:
  Incidents() {
    for (const char *builder : {"b", "late", "other"})
      run_tests(builder);
    good_ = tip_;
    culprit_ = land_key("laneBudget");
    run_tests("b", {keyed("laneBudget")});
  }
  std::string good_, culprit_;
};

TEST_F(Incidents, ManyTestsOnManyBuildersAreOneIncidentAndOneComment) {
  run_tests("other", {keyed("laneBudget"), keyed("laneBudget", "Other/c.ll"), traceless()});
  EXPECT_EQ(only_incident().findings, 3);
  EXPECT_EQ(only_incident().builders.size(), 2U);
  ASSERT_EQ(comments().size(), 1U);
  EXPECT_THAT(comments()[0].body, HasSubstr("and 2 other tests on 2 builders"));
}

TEST_F(Incidents, AnotherFailingBuildDoesNotEditTheComment) {
  const Comment before = comments().at(0);
  land_bystander();
  run_tests("b", {keyed("laneBudget")});
  EXPECT_EQ(comments().at(0).body, before.body);
  EXPECT_EQ(comments().at(0).updated_at, before.updated_at);
}

TEST_F(Incidents, ARevertResolvesWithoutABuildAndALateBuilderJoins) {
  const Build late = make_tests("late", {keyed("laneBudget")});
  land_revert(culprit_);
  pipeline_->drain();
  EXPECT_EQ(only_incident().state, IncidentState::Reverted);
  EXPECT_THAT(comments().at(0).body, HasSubstr("reverted by #" + std::to_string(pr_)));
  run_tests("b");
  submit(late);
  EXPECT_EQ(only_incident().state, IncidentState::Reverted);
  EXPECT_EQ(only_incident().builders.size(), 2U);
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit_));
}

TEST_F(Incidents, ABadRelandIsANewIncident) {
  land_revert(culprit_);
  run_tests("b");
  const std::string reland = land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  EXPECT_EQ(incidents().size(), 2U);
  EXPECT_THAT(commented(), ElementsAre(reland));
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit_));
}

TEST_F(Incidents, ABadRelandIsANewIncidentThoughNoBuildSawTheRevert) {
  const std::string revert = land_revert(culprit_);
  const std::string reland = land("llvm/lib/IR/Again.cpp", "print(\"laneBudget\");",
                                  "Reland \"Change\"", "This reverts commit " + revert + ".");
  run_tests("b", {keyed("laneBudget")});
  EXPECT_THAT(commented(), ElementsAre(reland));
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit_));
}

TEST_F(Incidents, AFixForOneBuilderLeavesItOpen) {
  run_tests("other", {keyed("laneBudget")});
  land_bystander();
  run_tests("other", {keyed("laneBudget")});
  run_tests("b");
  EXPECT_EQ(only_incident().state, IncidentState::Open);
  EXPECT_THAT(commented(), ElementsAre(culprit_));
}

TEST_F(Incidents, AForwardFixEndsIt) {
  land("llvm/test/Other/a.ll", "; CHECK: laneBudget");
  run_tests("b");
  EXPECT_EQ(only_incident().state, IncidentState::Fixed);
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit_));
}

TEST_F(Incidents, AnUnsupportedTestHasNotPassed) {
  land_bystander();
  run_tests("b", {{"LLVM :: Other/a.ll", "UNSUPPORTED"}});
  EXPECT_EQ(only_incident().state, IncidentState::Disabled);
  EXPECT_THAT(comments().at(0).body, HasSubstr("no longer runs"));
}

TEST_F(Incidents, FailingOnAfterTheRevertRetracts) {
  land_revert(culprit_);
  run_tests("b", {keyed("laneBudget")});
  EXPECT_THAT(commented(CommentState::Retracted), ElementsAre(culprit_));
  EXPECT_EQ(only_incident().state, IncidentState::Open);
}

TEST_F(Incidents, AFailureBeforeTheCommitRetracts) {
  Build earlier = make_tests("new", {keyed("laneBudget")});
  earlier.revision = good_;
  earlier.finished_at -= 3600;
  submit(earlier);
  EXPECT_THAT(commented(), IsEmpty());
  EXPECT_THAT(comments().at(0).body, HasSubstr("Retracted"));
}

TEST_F(Incidents, GoQuietAfterAWeekWithoutAFailure) {
  time_ += 8 * seconds_per_day;
  run_tests("other");
  EXPECT_EQ(only_incident().state, IncidentState::Quiet);
}

TEST_F(Incidents, AForcePushTakesTheBlameAwayAndARestoreBringsItBack) {
  git(path_, "update-ref HEAD " + good_);
  land_bystander();
  pipeline_->drain();
  EXPECT_THAT(commented(CommentState::Retracted), ElementsAre(culprit_));
  EXPECT_EQ(pipeline_->status().backlog.waiting, 1);
  git(path_, "update-ref HEAD " + culprit_);
  pipeline_->drain();
  EXPECT_THAT(commented(), ElementsAre(culprit_));
  EXPECT_EQ(only_incident().id, 1);
}

TEST_F(Incidents, SurviveARestartAndARepack) {
  git(path_, "gc -q --prune=now");
  restart();
  land_bystander();
  git(path_, "gc -q --prune=now");
  run_tests("other", {keyed("laneBudget")});
  EXPECT_EQ(only_incident().id, 1);
  EXPECT_EQ(only_incident().builders.size(), 2U);
  EXPECT_THROW(restart(false), std::runtime_error);
}

TEST_F(Incidents, GiveACommitItsStandingOnEveryBuilder) {
  run_tests("other");
  submit(make_build("disk", {make_step("compile", Result::Failure, full_disk_log())}));
  std::vector<std::string> standings;
  store_.read([&](Db &db) {
    for (const BuilderStanding &entry : view_commit(db, *find_commit(db, culprit_)).builders)
      standings.push_back(entry.builder + " " + std::string(to_string(entry.standing)));
  });
  EXPECT_THAT(standings, ElementsAre("b failed-because-of-it", "disk failed-for-another-reason",
                                     "late not-built", "other passed"));
}

TEST_F(Lab, AStaleBuilderAfterTheRevertMovesNoBlameToABystander) {
  run_tests("a");
  run_tests("stale");
  const std::string culprit = land_key("laneBudget");
  land_bystander();
  run_tests("a", {keyed("laneBudget")});
  run_tests("stale", {keyed("laneBudget")});
  land_revert(culprit);
  run_tests("stale", {keyed("laneBudget")});
  run_tests("a");
  EXPECT_EQ(comments().size(), 1U);
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(culprit));
}

TEST_F(Lab, ASecondBreakOfTheSameKindLeavesTheFirstCommentAlone) {
  std::vector<std::string> culprits;
  for (const char outcome : std::string_view("pBFFppppppppBF")) { // A break begins at each B.
    const std::string commit = land_bystander();
    if (outcome == 'B')
      culprits.push_back(commit);
    run_tests("b", outcome == 'p' ? std::vector<SampleTest>() : std::vector{traceless()});
    EXPECT_THAT(commented(CommentState::Retracted), IsEmpty());
  }
  EXPECT_THAT(commented(), ElementsAre(culprits[1]));
}

TEST_F(Lab, ATestIsFollowedUnderEachPlatformsNameForIt) {
  const auto run_on = [&](const std::string &platform, const std::string &status) {
    SampleTest test = traceless();
    test.name = "Profile-" + platform + " :: a.c";
    test.status = status;
    run_tests(platform, {test});
  };
  run_on("x86_64", "PASS");
  run_on("aarch64", "PASS");
  const std::string culprit = land_bystander("compiler-rt/lib");
  run_on("x86_64", "FAIL");
  run_on("aarch64", "FAIL");
  EXPECT_THAT(commented(), ElementsAre(culprit));
  land_bystander("compiler-rt/lib");
  run_on("aarch64", "PASS");
  EXPECT_EQ(only_incident().state, IncidentState::Fixed);
}

TEST_F(Lab, AMergedIncidentRedirects) {
  run_tests("a");
  run_tests("b");
  land_bystander();
  land_key("laneBudget");
  run_tests("a", {keyed("laneBudget")});
  run_tests("b", {traceless()});
  ASSERT_EQ(incidents().size(), 2U);
  Build narrowing = make_tests("b");
  narrowing.revision = git(path_, "rev-parse HEAD^").substr(0, 40);
  submit(narrowing);
  run_tests("b", {traceless()});
  run_tests("b", {traceless()});
  EXPECT_EQ(only_incident().id, 1);
  EXPECT_EQ(store_.read([](Db &db) { return load_incident(db, 2); })->merged_into, 1);
}

TEST_F(Lab, NoCommentForARevertedCommitASilentBuilderOrAnotherBranch) {
  for (const char *builder : {"late", "silent", "release"})
    run_tests(builder);
  const std::string reverted = land_key("laneBudget");
  const Build late = make_tests("late", {keyed("laneBudget")});
  land_revert(reverted);
  submit(late);
  land_key("otherBudget");
  Build silent = make_tests("silent", {keyed("otherBudget", "Other/c.ll")});
  silent.tags = {"silent"};
  submit(silent);
  Build release = make_tests("release", {keyed("otherBudget")});
  release.branch = "release/20.x";
  submit(release);
  EXPECT_EQ(incidents().size(), 2U);
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_EQ(pipeline_->status().backlog.waiting, 0);
}

TEST_F(Lab, ABuildWaitsForItsRevision) {
  run_tests("b");
  const std::string good = tip_;
  const std::string culprit = land_key("laneBudget");
  git(path_, "update-ref HEAD " + good);
  run_tests("b", {keyed("laneBudget")});
  EXPECT_EQ(pipeline_->status().backlog.waiting, 1);
  EXPECT_EQ(pipeline_->status().backlog.pending, 0);
  git(path_, "update-ref HEAD " + culprit);
  pipeline_->drain();
  EXPECT_EQ(pipeline_->status().backlog.waiting, 0);
  EXPECT_THAT(commented(), ElementsAre(culprit));
}

TEST_F(Lab, WithoutARepositoryItGroupsAndWithOneLaterItBlames) {
  restart(false);
  run_tests("a");
  const std::string culprit = land_key("laneBudget");
  run_tests("a", {keyed("laneBudget"), keyed("laneBudget", "Other/c.ll")});
  run_tests("b", {keyed("laneBudget")});
  EXPECT_EQ(only_incident().verdict.cause, Cause::Unknown);
  EXPECT_EQ(only_incident().builders.size(), 2U);
  restart();
  pipeline_->drain();
  EXPECT_THAT(commented(), ElementsAre(culprit));
  EXPECT_EQ(only_incident().id, 1);
}

TEST_F(Lab, AnAnnotatedLogCountsOnceWhateverItsSubStepsSay) {
  const std::string part = lit_log({traceless()});
  submit(make_build("b", {make_step("annotate", Result::Failure,
                                    "@@@BUILD_STEP check@@@\n" + part +
                                        "@@@STEP_FAILURE@@@\n@@@BUILD_STEP check@@@\n"),
                          make_step("check", Result::Success, part),
                          make_step("check_1", Result::Failure, "done")}));
  const auto failures = store_.read([](Db &db) { return judged_failures(db, load_build(db, 1)); });
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_EQ(failures[0].stored.step, "annotate");
}

TEST_F(Lab, HeldCommentsAreDecidedOnThePresentAndNotThePast) {
  pipeline_->hold_comments();
  run_tests("b");
  land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  land("llvm/test/Other/a.ll", "; CHECK: laneBudget");
  run_tests("b");
  const std::string open = land_key("otherBudget");
  run_tests("b", {keyed("otherBudget")});
  EXPECT_THAT(comments(), IsEmpty());
  EXPECT_GT(pipeline_->status().backlog.pending, 0);
  pipeline_->release_comments();
  pipeline_->drain();
  ASSERT_EQ(comments().size(), 1U);
  EXPECT_THAT(commented(), ElementsAre(open));
}

struct PolledLab : Lab {
  PolledLab() : Lab(true) {}
};

TEST_F(PolledLab, NoCommentIsDecidedWhileARedBuildIsUnread) {
  pipeline_->release_comments();
  run_tests("b");
  land_bystander();
  Build unread = make_tests("b", {traceless()});
  const std::vector<Step> steps = std::exchange(unread.steps, {});
  pipeline_->accept(unread, true);
  land("llvm/test/Other/b.ll", "; CHECK: nop");
  run_tests("b", {traceless()});
  EXPECT_THAT(comments(), IsEmpty());
  pipeline_->answer({.build = 2}, steps, std::nullopt);
  pipeline_->drain();
  EXPECT_THAT(commented(), ElementsAre(unread.revision));
  EXPECT_EQ(comments().size(), 1U);
}

TEST_F(PolledLab, AGreenBuildIsReadBeforeItEndsABreakOrACommentIsDecided) {
  run_tests("b");
  land_key("laneBudget");
  run_tests("b", {keyed("laneBudget")});
  land("llvm/test/Other/a.ll", "; CHECK: laneBudget");
  Build green = make_tests("b");
  const std::vector<Step> steps = std::exchange(green.steps, {});
  green.remote_id = 3;
  submit(green);
  pipeline_->release_comments();
  pipeline_->drain();
  EXPECT_GT(pipeline_->status().backlog.pending, 0);

  const auto requests = store_.read([](Db &db) { return due_log_requests(db, 0); });
  ASSERT_EQ(requests.size(), 1U);
  EXPECT_EQ(requests[0].step, "test");
  pipeline_->answer(requests[0], steps, std::nullopt);
  pipeline_->drain();
  EXPECT_EQ(pipeline_->status().backlog.pending, 0);
  EXPECT_EQ(only_incident().state, IncidentState::Fixed);
  EXPECT_THAT(comments(), IsEmpty());
}

} // namespace
} // namespace culprit
