// The routes that read the repository: commits and pull requests.
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/views.h"
#include "server/triage/areas.h"
#include "server/triage/paths.h"
#include "storage/commits.h"
#include "storage/pulls.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

constexpr std::ptrdiff_t most_files = 300;

Json commit_json(Db &db, const Call &call, const Repository &repository, const Commit &commit) {
  Candidate candidate = Candidates(call.service.pipeline.options().layout).load(repository, commit);
  const std::vector<FileChange> &files = candidate.changes->files;
  Changes shown{true, {files.begin(), files.begin() + std::min(std::ssize(files), most_files)}};
  repository.read_files(shown, [](const std::string &path) { return !is_test_data(path); });
  const CommitView view = view_commit(db, commit);

  Json reply = commit;
  reply["areas"] = area_names(candidate.touches);
  reply["area_touches"] = candidate.touches;
  reply["file_count"] = files.size();
  reply["files"] = shown.files;
  reply["revert"] = view.revert;
  reply["state"] = view.revert ? "reverted" : "merged";
  reply["incidents"] = incidents_json(db, call, view.incidents);
  reply["builders"] = Json::array();
  for (const BuilderStanding &entry : view.builders)
    reply["builders"].push_back({{"name", entry.builder},
                                 {"standing", to_string(entry.standing)},
                                 {"build", entry.number}});
  return reply;
}

/// With the keys of a merged one. No builder has built it, and it is in no incident's range.
Json open_pull_json(Db &db, const OpenPull &pull) {
  const Changes changes = load_pull_files(db, pull.number);
  const std::vector<AreaTouch> touches = load_pull_touches(db, pull.number);
  Json reply = pull;
  reply.update({{"areas", area_names(touches)},
                {"area_touches", touches},
                {"files_current", changes.known},
                {"file_count", changes.files.size()},
                {"files", Json::array()},
                {"revert", nullptr},
                {"incidents", Json::array()},
                {"builders", Json::array()}});
  for (const FileChange &file :
       std::span(changes.files).first(std::min(std::ssize(changes.files), most_files)))
    if (Json &shown = reply["files"].emplace_back(file); !file.read)
      shown["functions"] = nullptr;
  return reply;
}

Json pull_json(Db &db, const Call &call, int number) {
  if (const std::optional<OpenPull> pull = find_open_pull(db, number))
    return open_pull_json(db, *pull);
  const Repository repository = open_repository(call, 404);
  const std::optional<Commit> commit = find_commit_of_pr(db, number);
  if (!commit)
    throw HttpError(404, fmt::format("no commit of the watched branch names PR {}, and it is not "
                                     "known to be open",
                                     number));
  return commit_json(db, call, repository, *commit);
}

} // namespace

Response get_commit(const Call &call) {
  const Repository repository = open_repository(call, 404);
  return call.service.store.read([&](Db &db) {
    const std::optional<Commit> commit = find_commit(db, *call.text("sha"));
    if (!commit)
      throw HttpError(404, "no commit of the watched branch has this hash; give at least 7 digits");
    return json_response(commit_json(db, call, repository, *commit));
  });
}

Response get_pull(const Call &call) {
  const auto number = static_cast<int>(*call.number("number", 0, std::numeric_limits<int>::max()));
  Json reply = call.service.store.read([&](Db &db) { return pull_json(db, call, number); });
  reply["number"] = number;
  return json_response(reply);
}

} // namespace culprit
