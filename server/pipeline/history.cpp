#include "server/pipeline/history.h"

#include "server/pipeline/candidates.h"
#include "server/pipeline/intake.h"
#include "server/pipeline/refreshing.h"
#include "server/triage/areas.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/queues.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

constexpr std::string_view areas_setting = "area rules";
constexpr std::string_view areas_indexed_setting = "areas indexed up to";

Position areas_indexed(Db &db) {
  return std::stoll(load_setting(db, areas_indexed_setting).value_or("-1"));
}

} // namespace

History::History(Store &store, std::string path, const Layout &layout)
    : store_(store), path_(std::move(path)), layout_(layout) {
  if (!path_.empty())
    repository_.emplace(path_);
  else if (store_.read(newest_commit))
    throw std::runtime_error("the data folder was made with a repository, and its verdicts would "
                             "be lost without one; give --repo, or another --data folder");
}

bool History::sync(const std::stop_token &stop) {
  if (!repository_)
    return false;
  branch_ = repository_->branch();
  const std::string tip = repository_->tip();
  if (tip.empty() && store_.read(newest_commit))
    throw GitError(fmt::format("triage waits for the repository '{}' to have the branch '{}' again",
                               path_, branch_));
  std::vector<std::string> packs = repository_->packs();
  if (tip != tip_ || packs != packs_)
    repository_ = Repository(path_); // The old handle keeps packs open that git has since deleted.
  if (tip != tip_ && !tip.empty())
    follow(tip, stop);
  packs_.swap(packs);
  return !std::ranges::includes(packs_, packs);
}

void History::follow(const std::string &tip, const std::stop_token &stop) {
  std::vector<std::string> fresh;
  Position base = no_start;
  const std::optional<Commit> newest = store_.read([&](Db &db) {
    for (std::optional<std::string> sha = tip; sha && !stop.stop_requested();
         sha = repository_->first_parent(*sha)) {
      if (const std::optional<Commit> known = find_commit(db, *sha)) {
        base = known->position;
        break;
      }
      fresh.push_back(*sha);
    }
    return newest_commit(db);
  });
  if (stop.stop_requested())
    return;
  if (newest && newest->position > base)
    spdlog::warn("the branch was rewritten: {} indexed commits are no longer on it",
                 newest->position - base);
  if (!newest || newest->position > base)
    forget_from(base + 1);
  std::ranges::reverse(fresh);
  index(fresh, base + 1, stop);
  if (stop.stop_requested())
    return;
  index_areas();
  place_waiting_builds();
  tip_ = tip;
}

void History::forget_from(Position position) {
  store_.write_derived([&](Db &db) {
    delete_commits_from(db, position);
    save_setting(db, areas_indexed_setting,
                 std::to_string(std::min(areas_indexed(db), position - 1)));
    queue_tracks_reaching(db, position);
    for (const Id id : builds_from(db, position)) {
      Build build = load_build(db, id);
      place_build(db, build);
    }
  });
}

void History::index(const std::vector<std::string> &shas, Position first,
                    const std::stop_token &stop) {
  constexpr size_t batch_size = 20'000;
  if (shas.size() > batch_size)
    spdlog::info("indexing {} commits", shas.size());
  for (size_t start = 0; start < shas.size() && !stop.stop_requested(); start += batch_size) {
    std::vector<Commit> batch;
    for (size_t i = start; i < std::min(shas.size(), start + batch_size); ++i) {
      batch.push_back(repository_->commit(shas[i]));
      batch.back().position = first + static_cast<Position>(i);
    }
    store_.write_derived([&](Db &db) {
      for (Commit &commit : batch) {
        // A revert or reland that was pushed by hand may end with the original's number.
        if (commit.undo && commit.pr && find_commit_of_pr(db, *commit.pr))
          commit.pr.reset();
        insert_commit(db, commit);
      }
      if (const auto undoing =
              std::ranges::find_if(batch, [](const Commit &c) { return c.undo.has_value(); });
          undoing != batch.end()) {
        queue_tracks_reaching(db, undoing->position, lab_time(db));
        refresh_relanded(db, layout_);
      }
    });
  }
}

void History::index_areas() {
  const std::string rules = rules_fingerprint(layout_.areas);
  bool same_rules = false;
  const std::vector<Commit> commits = store_.read([&](Db &db) {
    same_rules = load_setting(db, areas_setting) == rules;
    const Position tip = newest_commit(db).value().position;
    return commits_between(
        db, std::max(same_rules ? areas_indexed(db) : no_start, tip - area_history), tip);
  });
  if (commits.empty())
    return;
  std::vector<AreaCommit> found;
  for (const Commit &commit : commits)
    for (AreaTouch &touch : Candidates(layout_).load(*repository_, commit).touches)
      found.push_back({commit, std::move(touch)});
  store_.write_derived([&](Db &db) {
    if (!same_rules)
      delete_area_touches(db);
    for (const auto &[commit, touch] : found)
      insert_area_touch(db, commit.position, touch);
    save_setting(db, areas_setting, rules);
    save_setting(db, areas_indexed_setting, std::to_string(commits.back().position));
  });
}

void History::place_waiting_builds() {
  store_.write_derived([&](Db &db) {
    for (const Id id : waiting_builds(db)) {
      Build build = load_build(db, id);
      place_build(db, build);
    }
  });
}

void Placer::operator()(Db &db, Build &build) const {
  WatchedBranch watched{branch};
  if (has_repository)
    watched.find = [&](const std::string &hash) { return find_commit(db, hash); };
  place(build, watched);
}

void History::place_build(Db &db, Build &build) const {
  const Build before{.placement = build.placement, .position = build.position};
  placer()(db, build);
  if (!build.position && build.placement == before.placement)
    return;
  runs_.forget_from(build.builder,
                    std::min(before.position.value_or(no_end), build.position.value_or(no_end)));
  if (before.position)
    queue_tracks_of_build(db, build.id);
  save_placement(db, build);
  queue_tracks_of_build(db, build.id);
  queue_surveys_of_build(db, build.id);
}

} // namespace culprit
