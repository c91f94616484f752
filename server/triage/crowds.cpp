#include "server/triage/crowds.h"

#include "server/triage/clues.h"
#include "server/triage/track.h"
#include "storage/records/text.h"

#include <algorithm>
#include <array>
#include <map>

namespace culprit {
namespace {

constexpr std::string_view prefix = "crowd ";
constexpr size_t most_alone = 300; ///< Up to this many failures of a step found no crowd.
constexpr size_t smallest_crowd = 20;
constexpr size_t few = 100;

using Indexes = std::vector<size_t>;

std::string kind_of(const Failure &failure) { return std::string(to_string(failure.kind)); }

/// From the closest likeness to the loosest.
constexpr std::array<std::string (*)(const Failure &), 5> likenesses = {
    [](const Failure &failure) { return symptom_of(failure) + test_folder(failure); }, symptom_of,
    [](const Failure &failure) { return kind_of(failure) + test_folder(failure); },
    [](const Failure &failure) { return kind_of(failure).append(test_suite(failure)); }, kind_of};

/// Takes crowds out of `rest`, by ever looser likenesses, until few are left. A likeness that makes
/// too many crowds is passed over.
std::vector<Indexes> take_crowds(const std::vector<Failure> &failures, Indexes &rest) {
  std::vector<Indexes> crowds;
  for (const auto likeness : likenesses) {
    std::map<std::string, Indexes> groups;
    for (const size_t index : rest)
      groups[likeness(failures[index])].push_back(index);
    Indexes left;
    std::vector<Indexes> found;
    for (auto &[key, members] : groups)
      if (members.size() < smallest_crowd)
        left.insert(left.end(), members.begin(), members.end());
      else
        found.push_back(std::move(members));
    if (found.size() > few)
      continue;
    std::ranges::move(found, std::back_inserter(crowds));
    std::ranges::sort(left);
    rest = std::move(left);
    if (rest.size() <= few)
      break;
  }
  return crowds;
}

/// lit's order changes from run to run, and the leader should not.
void put_leader_first(Indexes &members, const std::vector<std::string> &tracks) {
  const auto leader = std::ranges::min_element(
      members, {}, [&](size_t index) -> const std::string & { return tracks[index]; });
  std::rotate(members.begin(), leader, leader + 1);
}

} // namespace

bool is_crowd(std::string_view track) { return track.starts_with(prefix); }

bool goes_on(const CrowdPast &past, Position position) {
  const CrowdPast::Run *latest = nullptr;
  for (const CrowdPast::Run &run : past.runs)
    if (run.last_pass < position && (!latest || run.last_pass > latest->last_pass))
      latest = &run;
  if (!latest)
    return past.in_previous_build || (past.runs.empty() && !past.in_other_build);
  // What outlives the revert has a cause of its own. A fix may reach only some builders' tests.
  return position < latest->revert && (position < latest->next_pass || past.in_previous_build);
}

std::vector<Gathering> gather(const std::vector<Failure> &failures,
                              const std::vector<std::string> &tracks, const KnownTracks &known) {
  std::map<std::string, Indexes> by_crowd;
  for (size_t index = 0; index < failures.size(); ++index)
    by_crowd[known.crowd_of(tracks[index])].push_back(index);
  Indexes alone = std::move(by_crowd[""]);
  by_crowd.erase("");
  std::vector<Gathering> gatherings;
  for (auto &[crowd, members] : by_crowd) {
    put_leader_first(members, tracks);
    gatherings.push_back({crowd, std::move(members)});
  }

  if (alone.size() > most_alone) {
    const auto fresh = std::ranges::stable_partition(alone, [&](size_t index) {
      return failures[index].kind == FailureKind::Infra || known.is_watched(tracks[index]);
    });
    Indexes rest(fresh.begin(), fresh.end());
    alone.erase(fresh.begin(), fresh.end());
    for (Indexes &members : take_crowds(failures, rest)) {
      put_leader_first(members, tracks);
      gatherings.push_back(
          {std::string(prefix) + tracks[members.front()], std::move(members), true});
    }
    alone.insert(alone.end(), rest.begin(), rest.end());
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
