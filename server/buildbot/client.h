// client.h - The few calls of Buildbot's REST API that culprit needs.
//
// Everything is addressed by id, because names fail in some paths. `changes` is never read: it is
// not the git range, and forced builds disturb it. Every call throws FetchError on failure.
#pragma once
#include "server/buildbot/http_client.h"
#include "storage/records/build.h"

#include <map>

namespace culprit {

/// How much one request asks for. The master has no limit of its own.
struct PageSizes {
  int builds = 200;
  int log_lines = 20'000;
};

class BuildbotClient {
public:
  /// `base_url` has no final slash, and may hold credentials.
  BuildbotClient(std::string base_url, Fetch fetch, PageSizes sizes = {});

  /// Hands `visit` the builds that finished at `since` or later, without their steps, page by page
  /// and oldest first. No page is empty.
  void finished_builds(Time since, const std::function<void(const std::vector<Build> &)> &visit);

  /// The builder's finished builds up to `number`, without their steps, highest numbers first.
  /// `builder` is an id or a name.
  std::vector<Build> builds_up_to(std::string_view builder, std::int64_t number, int limit);

  std::vector<Step> steps(Id remote_build);
  /// Reads the step's main log into it. `step.id` is Buildbot's, as steps() gives it.
  void read_log(Step &step);
  /// Hands that log to `sink` piece by piece, for as long as that returns true.
  void stream_log(Id step, const std::function<bool(std::string_view)> &sink);

  /// Makes the next builds come with fresh names and tags.
  void forget_builders() { builders_.clear(); }

  /// Without credentials.
  const std::string &url() const { return public_url_; }

private:
  const Builder &builder(Id id);
  /// `query` is a path under the API, with its filters.
  std::vector<Build> read_builds(const std::string &query);

  std::string base_url_, public_url_;
  Fetch fetch_;
  PageSizes sizes_;
  std::map<Id, Builder> builders_;
};

} // namespace culprit
