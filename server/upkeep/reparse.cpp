#include "server/upkeep/reparse.h"

#include "server/pipeline/intake.h"
#include "server/triage/crowds.h"
#include "storage/builds.h"
#include "storage/failures.h"
#include "storage/queues.h"
#include "storage/records/records_json.h"
#include "storage/reindexing.h"

#include <map>
#include <set>

namespace culprit {
namespace {

struct Comparison {
  std::vector<Id> changed_steps;
  bool held_back = false;
};

Comparison compare(Db &db, Id id, const ParseOptions &options) {
  Comparison result;
  Build build = load_build(db, id);
  const std::vector<StoredFailure> stored = failures_of_build(db, id);
  for (Step &step : build.steps) {
    if (step.log_expired || !step.parsed)
      continue;
    const Step before = step;
    std::multiset<std::string> now, then;
    std::set<std::string> signatures;
    for (const Failure &failure : parse_step(db, build, step, options)) {
      now.insert(encode(failure));
      signatures.insert(failure.signature);
    }
    std::set<Id> renamed;
    for (const StoredFailure &old : stored)
      if (old.step == step.name) {
        then.insert(encode(old.failure));
        if (old.finding && !signatures.contains(old.failure.signature))
          renamed.insert(*old.finding);
      }
    if (std::ranges::any_of(renamed, [&](Id finding) { return has_expired_log(db, finding); })) {
      result.held_back = true;
      step = before;
    } else if (now != then || step.sections != before.sections ||
               step.finished_lit_runs != before.finished_lit_runs) {
      result.changed_steps.push_back(step.id);
    }
  }
  return result;
}

/// For each former failure, the track that stands for it now; empty if none surely does. A person's
/// word on one failure must not pass to another.
std::vector<std::string> successors(const std::vector<TrackedFailure> &former,
                                    const std::vector<TrackedFailure> &current,
                                    const std::vector<TrackedFailure> &members) {
  using Key = std::pair<Id, std::string>;
  std::set<Key> old_tracks, new_tracks;
  std::map<Key, std::string> by_test;
  std::map<std::pair<Id, std::int64_t>, std::string> by_line;
  for (const TrackedFailure &failure : former)
    old_tracks.emplace(failure.step, failure.track);
  for (const TrackedFailure &failure : current) {
    new_tracks.emplace(failure.step, failure.track);
    if (!failure.test.empty())
      by_test.try_emplace({failure.step, failure.test}, failure.track);
    if (failure.log_line)
      by_line.try_emplace({failure.step, *failure.log_line}, failure.track);
  }
  std::map<Key, std::string> by_member;
  for (const TrackedFailure &member : members)
    by_member.try_emplace({member.step, member.test}, member.track);
  std::map<Id, std::vector<std::string>> gone, come;
  for (const auto &[step, track] : old_tracks)
    if (!new_tracks.contains({step, track}))
      gone[step].push_back(track);
  for (const auto &[step, track] : new_tracks)
    if (!old_tracks.contains({step, track}))
      come[step].push_back(track);

  const auto successor = [&](const TrackedFailure &old) -> std::string {
    if (new_tracks.contains({old.step, old.track}))
      return old.track;
    if (const auto same = by_member.find({old.step, old.test});
        same != by_member.end() && is_crowd(old.track)) // A new signature brings a new leader.
      return same->second;
    if (const auto same = by_test.find({old.step, old.test}); same != by_test.end())
      return same->second;
    if (const auto same = by_line.find({old.step, old.log_line.value_or(-1)});
        same != by_line.end())
      return same->second;
    return gone[old.step].size() == 1 && come[old.step].size() == 1 ? come[old.step].front() : "";
  };
  std::vector<std::string> tracks;
  std::ranges::transform(former, std::back_inserter(tracks), successor);
  return tracks;
}

} // namespace

Reparsed reparse(Store &store, const History &history, Id build, const ParseOptions &options) {
  const Comparison found = store.read([&](Db &db) { return compare(db, build, options); });
  if (!found.changed_steps.empty())
    store.write([&](Db &db) {
      for (const Id step : found.changed_steps)
        unparse_step(db, build, step);
      queue_build(db, build);
    });
  const std::vector<TrackedFailure> former =
      store.read([&](Db &db) { return former_failures(db, build); });
  if (found.changed_steps.empty() && former.empty())
    return {false, found.held_back};
  take_in(store, history, build, options);
  store.write([&](Db &db) {
    const std::vector<std::string> tracks =
        successors(former, tracked_failures(db, build), crowd_members_in(db, build));
    for (size_t i = 0; i < former.size(); ++i)
      follow_failure(db, former[i].id, tracks[i]);
  });
  return {true, found.held_back};
}

} // namespace culprit
