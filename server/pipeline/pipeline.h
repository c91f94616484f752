// pipeline.h - Takes builds from any source, and turns them into incidents and comments.
//
// Any thread may hand in facts; they are on disk when the call returns. One thread, in run(), then
// takes the builds one at a time, so a replay gives the same verdicts.
#pragma once
#include "parsers/log_parser.h"
#include "server/bisect/settings.h"
#include "server/pipeline/case_loader.h"
#include "server/pipeline/commenting.h"
#include "server/pipeline/reception.h"
#include "server/pipeline/wakeup.h"
#include "storage/queues.h"
#include "storage/records/decision.h"

#include <atomic>

namespace culprit {

struct PipelineOptions {
  std::string repo; ///< May be empty.
  Layout layout;
  ParseOptions parse;
  CommentOptions comments;
  /// A poller will answer requests for logs. Comments are held until it first releases them.
  bool polled = false;
  BisectSettings bisect;
};

class Pipeline {
public:
  Pipeline(Store &store, PipelineOptions options);

  /// Returns false, and keeps the first, if the builder already has a build with that number.
  /// `incomplete` asks for the build's steps and logs to be fetched again.
  bool accept(const Build &build, bool incomplete = false);
  /// Adds what a request brought, even if that is nothing. With a `retry_at`, it stays open.
  void answer(const LogRequest &request, const std::vector<Step> &steps,
              std::optional<Time> retry_at);

  /// Returns the decision with its id. The verdicts follow it once `pending` is 0.
  Decision decide(Decision decision);

  /// While a source catches up, the builds so far show a past that may be over. No comment is
  /// decided from hold_comments() until all that was accepted before release_comments() is triaged.
  void hold_comments();
  void release_comments();

  /// Works until nothing more can be done.
  void drain(const std::stop_token &stop = {});
  /// Works, and watches the repository, until stopped. Outlives errors.
  void run(const std::stop_token &stop);

  struct Status {
    Backlog backlog;
    std::string error; ///< Why work or the reading of the repository is failing.
  };
  Status status();

  const PipelineOptions &options() const { return options_; }
  /// Rung when triage asks for a log.
  Wakeup &log_requests() { return log_requests_; }

private:
  void take_decisions();
  bool judge_and_record();
  bool may_comment(Db &db) const;
  /// Returns whether the repository can be read.
  bool sync_history(const std::stop_token &stop);
  void report(std::string &current, const std::string &error);

  Store &store_;
  const PipelineOptions options_;
  History history_;
  Reception reception_;
  Workbench bench_;
  Wakeup work_, log_requests_;
  std::atomic<Id> held_through_;
  std::atomic<bool> started_ = false;
  bool retry_due_ = true;
  std::mutex errors_mutex_;
  std::string work_error_, repository_error_;
};

} // namespace culprit
