// The routes that read the repository: commits, pull requests and areas.
#include "server/http/routes.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/views.h"
#include "server/triage/areas.h"
#include "server/triage/paths.h"
#include "server/triage/reverts.h"
#include "storage/commits.h"
#include "storage/incidents.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {

void to_json(Json &out, const AreaRule &rule) {
  out = {{"paths", rule.paths}, {"functions", rule.functions}};
}

void to_json(Json &out, const Area &area) {
  out = {{"name", area.name}, {"description", area.description}, {"rules", area.rules}};
}

namespace {

Json commit_json(Db &db, const Call &call, const Repository &repository, const Commit &commit) {
  constexpr std::ptrdiff_t most_files = 300;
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
  reply["incidents"] = view.incidents;
  reply["builders"] = Json::array();
  for (const BuilderStanding &entry : view.builders)
    reply["builders"].push_back({{"name", entry.builder},
                                 {"standing", to_string(entry.standing)},
                                 {"build", entry.number}});
  return reply;
}

/// The newest merged PRs of an area, each with the functions and paths that put it there.
Json area_pulls(Db &db, const std::string &area) {
  constexpr size_t shown = 200;
  const std::vector<AreaCommit> history = area_commits_between(db, no_start, no_end);
  const std::vector<Commit> undoings =
      undoing_commits_after(db, history.empty() ? no_end : history.back().commit.position);
  Json pulls = Json::array();
  for (const auto &[commit, touch] : history) {
    if (touch.area != area || !commit.pr)
      continue;
    if (pulls.empty() || pulls.back()["commit"] != commit.sha) {
      if (pulls.size() == shown)
        break;
      pulls.push_back(commit);
      pulls.back()["state"] = find_fate(commit, undoings).revert ? "reverted" : "merged";
    }
    pulls.back()["touches"].push_back(touch);
  }
  return pulls;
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
  const Repository repository = open_repository(call, 404);
  const auto number = static_cast<int>(*call.number("number", 0, std::numeric_limits<int>::max()));
  return call.service.store.read([&](Db &db) {
    const std::optional<Commit> commit = find_commit_of_pr(db, number);
    if (!commit)
      throw HttpError(404, fmt::format("no commit of the watched branch names PR {}", number));
    Json reply = commit_json(db, call, repository, *commit);
    reply["number"] = number;
    return json_response(reply);
  });
}

Response list_areas(const Call &call) {
  const std::vector<Area> &areas = call.service.pipeline.options().layout.areas;
  const std::int64_t first = call.number("cursor", 0, std::ssize(areas)).value_or(0);
  return page_response(std::vector(areas.begin() + first, areas.end()), call.limit(),
                       [&](size_t last) { return std::to_string(first + last + 1); });
}

Response get_area(const Call &call) {
  const Area &area = find_area(call, *call.text("name"));
  return call.service.store.read([&](Db &db) {
    Json reply = area;
    reply["incidents"] = list_incidents(db, {.area = area.name, .limit = 50});
    reply["pulls"] = area_pulls(db, area.name);
    return json_response(reply);
  });
}

} // namespace culprit
