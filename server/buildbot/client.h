// client.h - The few calls of Buildbot's REST API that culprit needs.
//
// Everything is addressed by id, because names fail in some paths. `changes` is never read: it is
// not the git range, and forced builds disturb it. Every call throws FetchError on failure.
#pragma once
#include "server/buildbot/http_client.h"
#include "storage/records/build.h"

#include <map>

namespace culprit {

class BuildbotClient {
public:
  static constexpr int page_size = 200;
  static constexpr int log_page_lines = 20'000;

  /// `base_url` has no final slash, and may hold credentials.
  BuildbotClient(std::string base_url, Fetch fetch);

  /// One page of the builds that finished at `since` or later, oldest first, without steps. Only a
  /// short page is the last: `meta.total` is just the page's own length.
  std::vector<Build> finished_builds(Time since, int offset);

  std::vector<Step> steps(Id remote_build);
  /// Reads the step's main log into it. `step.id` is Buildbot's, as steps() gives it.
  void read_log(Step &step);

  /// Makes the next builds come with fresh names and tags.
  void forget_builders() { builders_.clear(); }

  /// Without credentials.
  const std::string &url() const { return public_url_; }

private:
  const Builder &builder(Id id);

  std::string base_url_, public_url_;
  Fetch fetch_;
  std::map<Id, Builder> builders_;
};

} // namespace culprit
