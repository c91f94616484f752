#include "tests/pipeline/lab.h"

#include "storage/comments.h"
#include "storage/incident_lists.h"
#include "storage/incidents.h"
#include "storage/logs.h"

#include <spdlog/spdlog.h>

namespace culprit {

Lab::Lab(bool polled) : polled_(polled) {
  spdlog::set_level(spdlog::level::off);
  land("llvm/test/Other/b.ll", "; CHECK: ret");
  restart();
}

void Lab::restart(bool with_repository) {
  pipeline_.emplace(store_, PipelineOptions{.repo = with_repository ? path_ : "",
                                            .layout = default_config().layout,
                                            .polled = polled_,
                                            .bisect = bisect_});
}

std::string Lab::land(const std::string &path, const std::optional<std::string> &text,
                      const std::string &title, const std::string &body) {
  tip_ = repository_.commit(fmt::format("{} (#{})\n\n{}", title, ++pr_, body), {{path, text}},
                            time_ += 60);
  paths_[tip_] = path;
  return tip_;
}

std::string Lab::land_bystander(const std::string &folder) {
  return land(fmt::format("{}/File{}.cpp", folder, pr_), "int f();");
}

std::string Lab::land_key(const std::string &key) {
  return land(fmt::format("llvm/lib/IR/Print{}.cpp", pr_), "print(\"" + key + "\");");
}

std::string Lab::land_revert(const std::string &commit) {
  return land(std::string(paths_.at(commit)), std::nullopt, "Revert \"Change\"",
              "This reverts commit " + commit + ".");
}

Step Lab::make_step(const std::string &name, Result result, const std::string &log) {
  Step step{.name = name, .result = result};
  pack_log(step, log);
  return step;
}

Build Lab::make_build(const std::string &builder, std::vector<Step> steps) {
  return {.builder = builder,
          .number = ++numbers_[builder],
          .worker = builder + "-1",
          .revision = tip_,
          .result = steps.back().result,
          .finished_at = time_ += 60,
          .steps = std::move(steps)};
}

Build Lab::make_tests(const std::string &builder, const std::vector<SampleTest> &changed) {
  std::vector<SampleTest> tests = changed;
  for (const char *name : {"LLVM :: Other/a.ll", "LLVM :: Other/b.ll", "LLVM :: Other/c.ll"})
    if (std::ranges::find(changed, name, &SampleTest::name) == changed.end())
      tests.push_back({name});
  const bool red = std::ranges::find(changed, "FAIL", &SampleTest::status) != changed.end();
  return make_build(builder,
                    {make_step("compile", Result::Success),
                     make_step("test", red ? Result::Failure : Result::Success, lit_log(tests))});
}

void Lab::submit(const Build &build) {
  pipeline_->accept(build);
  pipeline_->drain();
  EXPECT_THAT(pipeline_->status().backlog.set_aside, testing::IsEmpty());
}

SampleTest Lab::keyed(const std::string &key, const std::string &test) {
  return extra_line_failure(test, key + ": 0", "stackSize: 16");
}

SampleTest Lab::traceless(const std::string &test) { return missing_line_failure(test, "ret"); }

std::vector<Incident> Lab::incidents() {
  auto all = store_.read([](Db &db) { return list_incidents(db, {.limit = 1000}); });
  std::ranges::reverse(all);
  return all;
}

Incident Lab::only_incident() {
  const std::vector<Incident> all = incidents();
  EXPECT_EQ(all.size(), 1U);
  return all.at(0);
}

std::vector<Comment> Lab::comments() {
  return store_.read([](Db &db) { return list_comments(db, no_end, 1000); });
}

std::vector<std::string> Lab::commented(CommentState state) {
  std::vector<std::string> commits;
  for (const Comment &comment : comments())
    if (comment.state == state)
      commits.push_back(comment.commit);
  return commits;
}

} // namespace culprit
