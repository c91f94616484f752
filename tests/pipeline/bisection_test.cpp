// The daemon's bisections, with a scripted runner in place of a Buildbot.
#include "server/bisect/run/bisector.h"
#include "server/pipeline/bisections.h"
#include "storage/bisections.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/health.h"
#include "tests/pipeline/lab.h"

#include <random>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ScriptedRunner : public Runner {
public:
  explicit ScriptedRunner(std::function<Probe(Probe)> script) : script_(std::move(script)) {}
  std::string builder() const override { return "prober"; }
  Probe advance(ProbeOrder order, Time /*now*/) override { return script_(std::move(order.probe)); }

private:
  std::function<Probe(Probe)> script_;
};

/// Starts with a failure that any of twelve commits may have caused.
class Bisecting : public Lab {
protected:
  static constexpr int culprit = 5;

  Bisecting() {
    bisect_ = {.runners = {{.name = "r",
                            .stands_in_for = {"b"},
                            .builder = "prober",
                            .scheduler = "force",
                            .parallel = 2}},
               .daily_probes = 500,
               .probes_per_incident = 200};
    restart();
    run_tests("b");
    commits_ = {tip_};
    while (commits_.size() <= 12)
      commits_.push_back(land_bystander());
    run_tests("b", failures_);
  }

  Probe build(Probe probe) {
    if (probe.state == ProbeState::Cancelling || stalled_) {
      probe.state =
          probe.state == ProbeState::Cancelling ? ProbeState::Cancelled : ProbeState::Waiting;
      return probe;
    }
    Build made =
        build_at_(static_cast<int>(std::ranges::find(commits_, probe.commit) - commits_.begin()));
    made.revision = probe.commit;
    pipeline_->accept(made);
    probe.number = made.number;
    probe.state = ProbeState::Built;
    return probe;
  }

  /// Each round has a fresh pipeline and bisector, as after a restart.
  void work(int rounds = 400, Time later = 0) {
    for (; rounds > 0; --rounds) {
      Runners runners;
      runners["r"] =
          std::make_unique<ScriptedRunner>([this](Probe probe) { return build(std::move(probe)); });
      Bisector(store_, bisect_, std::move(runners), [] { return true; }).step(time_ + later);
      restart();
      pipeline_->drain();
      ASSERT_THAT(pipeline_->status().backlog.set_aside, IsEmpty());
      most_incidents_ = std::max(most_incidents_, incidents().size());
      if (store_.read(active_bisections).empty())
        return;
    }
  }

  std::optional<Bisection> bisection() {
    return store_.read([&](Db &db) { return bisection_of_incident(db, only_incident().id); });
  }
  std::vector<Probe> probes() {
    return store_.read([&](Db &db) { return probes_of(db, bisection().value().id); });
  }
  Build tests_failing_if(bool fails) {
    return make_tests("prober", fails ? failures_ : std::vector<SampleTest>());
  }
  bool roll(double chance) { return std::bernoulli_distribution(chance)(random_); }

  std::vector<SampleTest> failures_ = {traceless(), traceless("Other/c.ll")};
  std::vector<std::string> commits_;
  std::function<Build(int)> build_at_ = [this](int point) {
    return tests_failing_if(point >= culprit);
  };
  bool stalled_ = false;
  size_t most_incidents_ = 0;
  std::mt19937 random_{1};
};

TEST_F(Bisecting, SettlesTheIncidentAndCommentsOnce) {
  EXPECT_EQ(only_incident().verdict.cause, Cause::Unknown);
  work();
  const Incident incident = only_incident();
  EXPECT_EQ(bisection()->state, BisectionState::Settled);
  EXPECT_EQ(most_incidents_, 1U);
  EXPECT_EQ(incident.id, 1);
  EXPECT_EQ(incident.findings, 2);
  EXPECT_EQ(incident.state, IncidentState::Open);
  EXPECT_THAT(incident.verdict.suspects.front().evidence.front(),
              HasSubstr("A bisection found it"));
  EXPECT_THAT(commented(), ElementsAre(commits_[culprit]));
  EXPECT_THAT(comments().at(0).body, testing::Not(HasSubstr("prober")));
  EXPECT_EQ(incident.builders.size(), 1U);
  EXPECT_EQ(store_.read([](Db &db) { return load_health(db, "prober", 0).builds; }), 0);
  EXPECT_FALSE(store_.read([](Db &db) { return find_builder(db, "prober"); }));

  land_revert(commits_[culprit]);
  run_tests("b");
  EXPECT_THAT(commented(CommentState::Resolved), ElementsAre(commits_[culprit]));
}

TEST_F(Bisecting, ARunnerThatCannotShowTheFailureClearsNobody) {
  const double before = only_incident().verdict.confidence;
  build_at_ = [&](int) { return tests_failing_if(false); };
  work();
  EXPECT_EQ(bisection()->state, BisectionState::Failed);
  EXPECT_EQ(only_incident().verdict.cause, Cause::Unknown);
  EXPECT_EQ(only_incident().verdict.confidence, before);
  EXPECT_LE(probes().size(), 4U);
}

TEST_F(Bisecting, FindsACommitThatMadeItFlaky) {
  build_at_ = [&](int point) { return tests_failing_if(point >= culprit && roll(0.6)); };
  work();
  EXPECT_THAT(commented(), ElementsAre(commits_[culprit]));
}

TEST_F(Bisecting, AFailureOnEveryCommitBlamesNobody) {
  build_at_ = [&](int) { return tests_failing_if(true); };
  work();
  EXPECT_THAT(incidents(),
              testing::Each(testing::Field(&Incident::verdict,
                                           testing::Field(&Verdict::cause, Cause::Unrelated))));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Bisecting, ABuildBreakIsASkipAndOpensNoIncident) {
  build_at_ = [&](int point) {
    return point == culprit - 1
               ? make_build("prober",
                            {make_step("compile", Result::Failure, "A.cpp:1:2: error: bad\n")})
               : tests_failing_if(point >= culprit);
  };
  work();
  const Verdict verdict = only_incident().verdict;
  EXPECT_EQ(verdict.cause, Cause::Unknown);
  EXPECT_THAT(verdict.reason, HasSubstr("2 commits"));
  EXPECT_THAT((std::array{verdict.suspects[0].commit, verdict.suspects[1].commit}),
              testing::UnorderedElementsAre(commits_[culprit - 1], commits_[culprit]));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Bisecting, AnotherRedTestDoesNotHideAPass) {
  build_at_ = [&](int point) {
    std::vector<SampleTest> red = point >= culprit ? failures_ : std::vector<SampleTest>();
    red.push_back(keyed("someOtherKey"));
    return make_tests("prober", red);
  };
  work();
  EXPECT_THAT(commented(), ElementsAre(commits_[culprit]));
}

TEST_F(Bisecting, ABuilderThatIgnoresTheRevisionEndsIt) {
  build_at_ = [&](int) {
    Build tip = tests_failing_if(true);
    tip.checkouts = {tip_};
    return tip;
  };
  work();
  EXPECT_THAT(bisection()->note, HasSubstr("did not build the commit"));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Bisecting, MachineFaultsEndItAndSkipNothing) {
  build_at_ = [&](int) {
    return make_build("prober", {make_step("compile", Result::Failure,
                                           "cp: error writing 'a': No space left on device\n")});
  };
  work();
  EXPECT_THAT(bisection()->note, HasSubstr("fault of the machine"));
}

TEST_F(Bisecting, WaitsForTheFleetAndForTheBudget) {
  bisect_.wait_minutes = 30;
  bisect_.daily_probes = 3;
  work();
  EXPECT_FALSE(bisection());
  work(20, 1800);
  EXPECT_EQ(probes().size(), 3U);
  EXPECT_THAT(bisection()->note, HasSubstr("spent"));
  work(20, 2 * seconds_per_day);
  EXPECT_EQ(probes().size(), 6U);
}

TEST_F(Bisecting, LeavesOldIncidentsAndOtherBuildersAlone) {
  work(1, 2 * seconds_per_day);
  bisect_.runners[0].stands_in_for = {"other-*"};
  work();
  EXPECT_FALSE(bisection());
}

TEST_F(Bisecting, AProbeOutlivesItsRunnerAndOpensNoIncident) {
  stalled_ = true;
  work(2);
  const std::string asked = probes().back().commit;
  bisect_.runners.clear();
  work();
  EXPECT_EQ(bisection()->state, BisectionState::Failed);
  Build late = make_tests("prober", {keyed("someOtherKey")});
  late.revision = asked;
  submit(late);
  EXPECT_EQ(incidents().size(), 1U);
}

TEST_F(Bisecting, CancelsItsProbesOnceAPersonHasDecided) {
  stalled_ = true;
  work(3);
  pipeline_->decide(
      {.incident = 1, .action = Action::Confirm, .commit = commits_[2], .time = time_});
  work();
  EXPECT_EQ(bisection()->state, BisectionState::Unneeded);
  const auto cancelled = testing::Field(&Probe::state, ProbeState::Cancelled);
  EXPECT_THAT(probes(), ElementsAre(cancelled, cancelled));
  EXPECT_EQ(store_.read([&](Db &db) { return probes_today(db, time_); }), 0);
}

TEST_F(Bisecting, APersonsRejectionOutranksIt) {
  work();
  pipeline_->decide(
      {.incident = 1, .action = Action::Reject, .commit = commits_[culprit], .time = time_});
  pipeline_->drain();
  EXPECT_THAT(commented(), IsEmpty());
  EXPECT_THAT(commented(CommentState::Retracted), ElementsAre(commits_[culprit]));
}

TEST_F(Bisecting, OverturnsABlameThatRestedOnALuckyPass) {
  Build lucky = make_tests("b");
  stalled_ = true;
  work(2);
  store_.write([&](Db &db) { start_bisection(db, only_incident(), bisect_, true, time_); });
  lucky.revision = commits_[11];
  submit(lucky);
  run_tests("b", failures_);
  EXPECT_THAT(commented(), ElementsAre(commits_[12]));
  stalled_ = false;
  work();
  EXPECT_THAT(commented(), ElementsAre(commits_[culprit]));
  EXPECT_THAT(commented(CommentState::Retracted), ElementsAre(commits_[12]));
}

} // namespace
} // namespace culprit
