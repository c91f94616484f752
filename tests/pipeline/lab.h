// lab.h - A scripted lab around the real pipeline, with a real repository and database.
#pragma once
#include "server/config/config.h"
#include "server/demo/sample_logs.h"
#include "server/demo/temporary_folder.h"
#include "server/git/repository_writer.h"
#include "server/pipeline/pipeline.h"

#include "storage/records/comment.h"

#include <gmock/gmock.h>

namespace culprit {

class Lab : public testing::Test {
protected:
  explicit Lab(bool polled = false);

  /// Starts the pipeline afresh on the same database.
  void restart(bool with_repository = true);

  /// Each of these lands a commit with the next PR number, and returns its hash.
  std::string land(const std::string &path, const std::optional<std::string> &text,
                   const std::string &title = "Change", const std::string &body = "");
  /// Code in `folder` that nothing in any log points at.
  std::string land_bystander(const std::string &folder = "llvm/lib/IR");
  /// Makes a printer print `key`.
  std::string land_key(const std::string &key);
  std::string land_revert(const std::string &commit);

  /// A build of the tip, for submit().
  Build make_build(const std::string &builder, std::vector<Step> steps);
  /// One with a lit step, in which the tests of the lab pass unless `changed` has them.
  Build make_tests(const std::string &builder, const std::vector<SampleTest> &changed = {});
  static Step make_step(const std::string &name, Result result, const std::string &log = "");
  void submit(const Build &build);
  void run_tests(const std::string &builder, const std::vector<SampleTest> &changed = {}) {
    submit(make_tests(builder, changed));
  }

  /// A failure whose output has `key`, and one that leaves no trace of its cause.
  static SampleTest keyed(const std::string &key, const std::string &test = "Other/a.ll");
  static SampleTest traceless(const std::string &test = "Other/b.ll");

  std::vector<Incident> incidents(); ///< Oldest first.
  Incident only_incident();
  std::vector<Comment> comments();
  /// The commits that have a comment in this state.
  std::vector<std::string> commented(CommentState state = CommentState::Blaming);

  TemporaryFolder folder_;
  std::string path_ = folder_.path() / "repo.git";
  RepositoryWriter repository_{path_};
  Store store_{folder_.path() / "data"};
  BisectSettings bisect_; ///< For the next restart().
  std::optional<Pipeline> pipeline_;
  std::string tip_;
  Time time_ = 1'700'000'000;
  int pr_ = 100;

private:
  bool polled_;
  std::map<std::string, int> numbers_;
  std::map<std::string, std::string> paths_; ///< By commit.
};

} // namespace culprit
