// One log against one range, on real clones: whole, rewritten, shallow and without blobs.
#include "parsers/log_parser.h"
#include "server/config/config.h"
#include "server/demo/temporary_folder.h"
#include "server/git/repository_writer.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/one_shot.h"
#include "server/triage/overall_verdict.h"
#include "tests/support/shell.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace culprit {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr const char *error = "llvm/lib/IR/A.cpp:1:1: error: use of undeclared identifier 'x'\n";

class OneShot : public testing::Test {
protected:
  std::string commit(const RepositoryWriter::Files &files, const std::string &title = "Change") {
    return writer_.commit(title, files, 1000);
  }
  std::string bystander() {
    return commit({{"llvm/lib/IR/B.cpp", fmt::format("int b = {};", ++count_)}});
  }
  std::string breaker() { return commit({{"llvm/lib/IR/A.cpp", "int a = x;"}}); }

  void use_clone(const std::string &options) {
    git(path_, "config uploadpack.allowFilter true");
    git(folder_.path(), "clone -q --bare " + options + " 'file://" + path_ + "' clone");
    path_ = folder_.path() / "clone";
  }

  Verdict verdict(const std::string &log, std::optional<std::string> good,
                  const std::string &bad = "HEAD") const {
    return triage_log(parse_log(log), Repository(path_), {std::move(good), bad},
                      default_config().layout, max_range)
        .overall;
  }

  TemporaryFolder folder_;
  std::string path_ = folder_.path() / "origin.git";
  RepositoryWriter writer_{path_};
  int count_ = 0;
  std::string start_ = commit({{"llvm/lib/IR/A.cpp", "int a;"}});
};

TEST_F(OneShot, FindsTheCommitInARangeThatIsReadOnSeveralThreads) {
  std::string guilty;
  for (int i = 0; i < 60; ++i)
    i == 17 ? guilty = breaker() : bystander();
  const Verdict found = verdict(error, start_);
  EXPECT_EQ(found.cause, Cause::Regression);
  EXPECT_EQ(found.suspects.at(0).commit, guilty);
}

TEST_F(OneShot, AForcePushGivesUnknown) {
  const std::string dropped = bystander();
  git(path_, "update-ref refs/heads/main " + start_);
  breaker();
  const Verdict found = verdict(error, dropped);
  EXPECT_EQ(found.cause, Cause::Unknown);
  EXPECT_THAT(found.reason, HasSubstr("force push"));
  EXPECT_EQ(found.good, "");
}

TEST_F(OneShot, AShallowCloneGivesUnknown) {
  bystander();
  const std::string edge = bystander();
  const std::string guilty = breaker();
  use_clone("--depth 2");
  for (const Verdict &found : {verdict(error, start_), verdict(error, "HEAD~3"),
                               verdict(error, {}, edge), verdict(error, {}, start_)}) {
    EXPECT_EQ(found.cause, Cause::Unknown);
    EXPECT_THAT(found.reason, HasSubstr("shallow"));
  }
  EXPECT_EQ(verdict(error, start_).suspects.at(0).commit, guilty);
  EXPECT_EQ(verdict(error, edge).cause, Cause::Regression);
  EXPECT_THAT([&] { verdict(error, "mian~1"); }, ThrowsMessage<GitError>(HasSubstr("no commit")));
}

TEST_F(OneShot, AMistakeInTheRequestIsAnError) {
  const std::string last = breaker();
  EXPECT_THAT([&] { verdict(error, std::string(40, 'a')); },
              ThrowsMessage<GitError>(HasSubstr("names no commit")));
  EXPECT_THAT([&] { verdict(error, last, start_); },
              ThrowsMessage<GitError>(HasSubstr("must be the older one")));
}

TEST_F(OneShot, AnAbsentBlobCostsOnlyItsOwnEvidence) {
  const std::string guilty = breaker();
  bystander();
  use_clone("--filter=blob:none");
  const Verdict found = verdict(error, start_);
  EXPECT_EQ(found.suspects.at(0).commit, guilty);
  EXPECT_THAT(found.suspects.at(0).evidence, Contains(HasSubstr("changes the failing file")));
}

TEST_F(OneShot, TextWithNoFailureStillRanksButNeverBlames) {
  const std::string guilty =
      commit({{"llvm/lib/IR/C.cpp", "say(\"the wobble guard has tripped\");"}});
  bystander();
  const Verdict found = verdict("the wobble guard has tripped\n", start_);
  EXPECT_EQ(found.cause, Cause::Unknown);
  EXPECT_EQ(found.suspects.at(0).commit, guilty);
  EXPECT_THAT(verdict("PASS: LLVM :: a.ll (1 of 1)\n", start_).suspects, IsEmpty());
}

TEST_F(OneShot, TheTestsOwnTextTellsWhatItRuns) {
  const std::string good = commit({{"llvm/test/Other/pr1.ll", "; RUN: opt -passes=wobbler %s"}});
  const std::string guilty = commit({{"llvm/lib/IR/C.cpp", "int c;"}}, "Speed up the wobbler");
  bystander();
  const Suspect first = verdict("FAIL: LLVM :: Other/pr1.ll (1 of 1)\n", good).suspects.at(0);
  EXPECT_EQ(first.commit, guilty);
  EXPECT_THAT(first.evidence, Contains(HasSubstr("commands of the failing test: `wobbler`")));
}

TEST(OverallVerdict, RanksOverAllTheUndecidedFailures) {
  const auto undecided = [](const char *first, double probability, const char *second) {
    return Verdict{.confidence = probability,
                   .suspects = {{.commit = first, .probability = probability},
                                {.commit = second, .probability = 0.2}}};
  };
  const Verdict overall = overall_verdict(
      {undecided("a", 0.8, "b"), undecided("b", 0.5, "c"), undecided("b", 0.5, "c")});
  EXPECT_EQ(overall.suspects.at(0).commit, "b");
  EXPECT_DOUBLE_EQ(overall.confidence, 0.4);
}

TEST_F(OneShot, KnowsARepositoryOfOneProject) {
  commit({{"include/llvm/A.h", "int a;"}});
  commit({{"lib/Target/ARM/A.cpp", "int a;"}});
  EXPECT_EQ(verdict("FAIL: LLVM :: CodeGen/X86/a.ll (1 of 1)\n", {}).cause, Cause::Unrelated);
}

} // namespace
} // namespace culprit
