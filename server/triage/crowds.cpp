#include "server/triage/crowds.h"

#include "server/triage/clues.h"
#include "server/triage/track.h"
#include "storage/records/text.h"

#include <algorithm>
#include <array>
#include <map>

namespace culprit {
namespace {

constexpr size_t most_alone = 300;    ///< Up to this many failures of a step found no crowd.
constexpr size_t smallest_crowd = 20; ///< Fewer members than this go alone again.
constexpr size_t most_gatherings = 100;

using Groups = std::map<std::string, std::vector<size_t>>;

std::string kind_of(const Failure &failure) { return std::string(to_string(failure.kind)); }

/// From the closest likeness to the loosest.
constexpr std::array<std::string (*)(const Failure &), 5> likenesses = {
    [](const Failure &failure) { return symptom_of(failure) + test_folder(failure); },
    [](const Failure &failure) { return kind_of(failure) + test_folder(failure); }, symptom_of,
    [](const Failure &failure) { return kind_of(failure).append(test_suite(failure)); }, kind_of};

/// By the closest likeness that leaves few enough to judge.
Groups group_alike(const std::vector<Failure> &failures, const std::vector<size_t> &chosen) {
  Groups groups;
  for (const auto likeness : likenesses) {
    groups.clear();
    for (const size_t index : chosen)
      groups[likeness(failures[index])].push_back(index);
    size_t gatherings = 0;
    for (const auto &[key, members] : groups)
      gatherings += members.size() < smallest_crowd ? members.size() : 1;
    if (gatherings <= most_gatherings)
      break;
  }
  return groups;
}

} // namespace

std::vector<Gathering> gather(const std::vector<Failure> &failures,
                              const std::vector<std::string> &tracks, const KnownTracks &known) {
  std::vector<Gathering> gatherings;
  std::vector<size_t> alone;
  const auto add = [&](Groups groups, bool founded) {
    for (auto &[crowd, members] : groups) {
      if (crowd.empty() || members.size() < smallest_crowd) {
        alone.insert(alone.end(), members.begin(), members.end());
        continue;
      }
      // lit's order changes from run to run, and the leader should not.
      const auto leader = std::ranges::min_element(
          members, {}, [&](size_t index) -> const std::string & { return tracks[index]; });
      std::rotate(members.begin(), leader, leader + 1);
      gatherings.push_back(
          {founded ? "crowd " + tracks[members.front()] : crowd, std::move(members), founded});
    }
  };

  Groups by_crowd;
  for (size_t index = 0; index < failures.size(); ++index)
    by_crowd[failures.size() < smallest_crowd ? "" : known.crowd_of(tracks[index])].push_back(
        index);
  add(std::move(by_crowd), false);

  if (alone.size() > most_alone) {
    const auto fresh = std::ranges::stable_partition(alone, [&](size_t index) {
      return failures[index].kind == FailureKind::Infra || known.is_watched(tracks[index]);
    });
    Groups alike = group_alike(failures, {fresh.begin(), fresh.end()});
    alone.erase(fresh.begin(), fresh.end());
    add(std::move(alike), true);
  }
  for (const size_t index : alone)
    gatherings.push_back({tracks[index], {index}});
  std::ranges::sort(gatherings, {},
                    [](const Gathering &gathering) { return std::ranges::min(gathering.members); });
  return gatherings;
}

Verdict verdict_of_followers(Verdict verdict, const Failure &leader) {
  constexpr size_t most_suspects = 5;
  verdict.reason = "It is judged as one of many that fail like " + code_span(subject_of(leader)) +
                   ", whose verdict has the evidence. " + verdict.reason;
  verdict.advice.clear();
  verdict.remedy = {};
  verdict.suspects.resize(std::min(verdict.suspects.size(), most_suspects));
  for (Suspect &suspect : verdict.suspects) {
    suspect.evidence.clear();
    suspect.diff.reset();
  }
  return verdict;
}

} // namespace culprit
