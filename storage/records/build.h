// build.h - A finished build, as a Buildbot or a client of the API reports it.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

/// Buildbot's results, in the order of its numeric codes.
enum class Result { Success, Warnings, Failure, Skipped, Exception, Retry, Cancelled };
constexpr std::array<std::string_view, 7> names(Result /*tag*/) {
  return {"success", "warnings", "failure", "skipped", "exception", "retry", "cancelled"};
}
inline bool passed(Result result) {
  return result == Result::Success || result == Result::Warnings;
}

/// Whether a build could be put on the watched branch's history. Only placed builds are evidence.
/// A probe's build is never placed: it counts for the bisection that asked for it, and nowhere
/// else.
enum class Placement { Queued, Placed, Waiting, OtherBranch, NoRevision, Probe };
constexpr std::array<std::string_view, 6> names(Placement /*tag*/) {
  return {"queued", "placed", "waiting", "other-branch", "no-revision", "probe"};
}

/// An independent zstd frame, so that a range of a log can be read alone.
struct LogFrame {
  std::int64_t size = 0; ///< Before compression.
  std::string data;
};

struct Step {
  Id id = 0;
  std::string name;
  Result result = Result::Success;
  std::vector<LogFrame> frames; ///< Filled only on the way into the database.
  std::int64_t log_bytes = 0;   ///< 0 when no log was ever stored.
  bool log_expired = false;     ///< Only its remains are left; see log_remains.h.
  bool truncated = false;       ///< The log, or the list of its failures, met a limit.
  bool parsed = false;
  int finished_lit_runs = 0;
  std::vector<std::string> sections; ///< Later steps that only repeat a part of this one's log.
};

struct Build {
  Id id = 0;
  std::string builder;
  std::int64_t number = 0;
  std::string worker, branch, url;
  std::string revision;               ///< What was asked for; empty for a forced build of the tip.
  std::vector<std::string> checkouts; ///< `got_revision`, which may be another repository's.
  Result result = Result::Success;
  std::optional<Time> started_at;
  Time finished_at = 0;
  std::vector<std::string> tags;
  std::string properties = "{}"; ///< A JSON object.
  std::optional<Id> remote_id;   ///< The Buildbot's `buildid`, for builds that were polled.
  std::vector<Step> steps;       ///< Empty while they have not been read.

  Placement placement = Placement::Queued;
  /// Without a repository this is `finished_at`, which still orders the builds.
  std::optional<Position> position;
  std::string commit;  ///< The commit of the watched branch that was built.
  std::string outside; ///< The revisions of other repositories that were built with it.
};

struct Builder {
  std::string name;
  std::vector<std::string> tags;
  std::int64_t builds = 0, failed_builds = 0;
};

} // namespace culprit
