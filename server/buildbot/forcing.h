// forcing.h - Asks a Buildbot for builds of given revisions, and follows or cancels them.
//
// No property of ours can mark a forced build, since a scheduler drops what it does not know. So a
// build is found through its request. Every call throws FetchError for what may pass.
#pragma once
#include "server/net/transport.h"
#include "storage/records/basics.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// The Buildbot understood, and said no.
struct ForceRefusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ForcedBuild {
  std::string scheduler, builder, branch, revision, reason;
  bool clean_obj = false; ///< LLVM's field for an empty build folder.
};

struct RequestStanding {
  bool complete = false;
  bool has_result = false;            ///< Its last build passed or failed.
  std::optional<std::int64_t> number; ///< Of its last build. A lost worker makes it several.
  std::optional<Id> running_build;
};

class ForceClient {
public:
  /// `base_url` has no final slash. `cookie` is a session's, as "NAME=VALUE", or empty.
  ForceClient(std::string base_url, Transport send, std::string cookie)
      : base_url_(std::move(base_url)), cookie_(std::move(cookie)), send_(std::move(send)) {}

  /// The builder's id. Throws ForceRefusal unless the scheduler can force it.
  Id find_forceable(const std::string &scheduler, const std::string &builder);
  /// Returns the id of the request.
  Id force(const ForcedBuild &build);
  void cancel_request(Id request);
  void stop_build(Id build);

  /// A request that the Buildbot no longer knows is complete.
  RequestStanding standing(Id request);
  /// The builder's requests with their buildsets, but for those that ended without a result.
  std::vector<std::pair<Id, Id>> requests_since(const std::string &builder, Time since);
  /// Whether the buildset was forced for this revision and reason.
  bool is_forced(Id buildset, const std::string &revision, const std::string &reason);

private:
  Id builder_id(const std::string &name);
  HttpReply send(HttpRequest request);
  /// The list in the reply; empty for an object that is not there.
  nlohmann::json get(const std::string &path, const char *plural);
  nlohmann::json call(const std::string &path, const char *method, const nlohmann::json &params);

  std::string base_url_, cookie_;
  Transport send_;
};

} // namespace culprit
