#include "server/pipeline/case_loader.h"

#include "parsers/text/strings.h"
#include "server/pipeline/witnesses.h"
#include "server/triage/areas.h"
#include "server/triage/evidence.h"
#include "server/triage/links.h"
#include "server/triage/races.h"
#include "server/triage/reach.h"
#include "server/triage/test_marks.h"
#include "storage/builds.h"
#include "storage/commits.h"
#include "storage/failures.h"
#include "storage/races.h"

#include <fmt/core.h>

#include <set>

namespace culprit {
namespace {

/// How many of the newest commits are ranked when the start of the range is not known.
constexpr Position open_range_commits = 20;
/// How far back a builder's flakes are remembered.
constexpr int recent_builds = 300;

bool disables_test(const FileChange &test) {
  return test.status == FileStatus::Deleted || std::ranges::any_of(test.lines, is_restriction);
}

class Loader {
public:
  Loader(Db &db, Workbench &bench, const Episode &episode, Case &facts)
      : db_(db), bench_(bench), episode_(episode), facts_(facts) {}

  void load_range() {
    const Position first_fail = episode_.first_fail();
    Position after = episode_.last_pass ? episode_.last_pass->run.position : no_start;
    if (!bench_.repository)
      facts_.open_range = "No repository is configured, so no commit can be weighed.";
    else if (!episode_.last_pass)
      facts_.open_range = "No earlier build is known that could have shown it and did not.";
    else if (first_fail - after > max_range)
      facts_.open_range = fmt::format("The last pass is more than {} commits back.", max_range);
    if (facts_.open_range.empty())
      facts_.good = commit_at(db_, after).value().sha;
    else
      after = first_fail - open_range_commits;

    // A person may know of a cause that the passes seem to rule out.
    if (const std::optional<Commit> confirmed = find_commit(db_, facts_.rulings.confirmed);
        confirmed && confirmed->position <= after) {
      after = confirmed->position - 1;
      facts_.good = commit_at(db_, after).value_or(Commit()).sha;
    }

    facts_.range = candidates(after, first_fail);
    facts_.undoings = undoing_commits_after(db_, after);
    if (!areas_of_failure(bench_.layout.areas, facts_.clues.failure).empty())
      facts_.recent = area_commits_between(db_, first_fail - recent_commits, first_fail);
    if (facts_.open_range.empty() && follows_one_test(facts_.clues.failure))
      check_last_pass();
  }

  void load_crowd() {
    const auto [entry, fresh] = bench_.crowds.try_emplace(
        {episode_.failures.front()->run.build, symptom_of(facts_.clues.failure),
         episode_.last_pass ? episode_.last_pass->run.build : 0});
    const auto &[build, symptom, last_pass] = entry->first;
    if (fresh)
      entry->second = std::max(1, count_new_failures(db_, build, symptom, last_pass));
    facts_.clues.crowd = entry->second;
  }

  void load_fleet(const std::string &track) {
    // Beyond these, the failure is no flake and no one machine's, whoever else passes.
    constexpr size_t most_builders = 3;
    constexpr int largest_crowd = 3;
    constexpr size_t most_witnesses = 12;
    const Observation &first = *episode_.failures.front();
    const auto [flakes, fresh] = bench_.flakes.try_emplace(first.run.build);
    if (fresh) {
      flakes->second = load_recent_flakes(db_, first.builder, first.run.position, recent_builds);
      bench_.several_builders = bench_.several_builders || list_builders(db_, "", 2).size() > 1;
    }
    facts_.fleet.has_others = bench_.several_builders;
    FlakeCounts &counts = facts_.fleet.flakes;
    counts.builds = flakes->second.builds - 1;
    const std::string symptom = symptom_of(facts_.clues.failure);
    for (const auto &[other, its_symptom] : flakes->second.tracks)
      if (other != track) {
        ++counts.flakes;
        counts.kin += its_symptom == symptom ? 1 : 0;
      }

    WitnessQuery query{.clues = facts_.clues,
                       .from = episode_.first_fail(),
                       .to = still_broken_at(),
                       .limit = most_witnesses};
    for (const Observation *failure : episode_.failures)
      add_once(query.failing, failure->builder);
    facts_.fleet.reconfigured =
        query.failing.size() == 1 && episode_.last_pass &&
        bench_.profiles.differ(db_, episode_.last_pass->run.build, first.run.build);
    const bool came_and_went = episode_.end && episode_.failures.size() == 1;
    if (query.failing.size() > most_builders || facts_.clues.crowd > largest_crowd ||
        came_and_went || !facts_.open_range.empty() ||
        facts_.clues.failure.kind == FailureKind::Infra)
      return;
    const Witnesses witnesses = find_witnesses(db_, bench_.rosters, bench_.profiles, query);
    facts_.fleet.witnesses = static_cast<int>(witnesses.builders.size());
    facts_.fleet.set_apart = !witnesses.configuration.empty();
  }

  /// Only looks at the backends that the range changes, so most cases read no log for it.
  void load_unbuilt() {
    std::set<std::string_view> changed;
    for (const Candidate &candidate : facts_.range)
      for (const FileChange &file : candidate.changes->files)
        if (const auto rest = path_within(file, bench_.layout.backend_folder);
            rest && contains(bench_.layout.backends, parsing::before(*rest, "/")))
          changed.insert(parsing::before(*rest, "/"));
    std::set<int> lanes;
    for (const Observation *failure : episode_.failures)
      if (!changed.empty() && lanes.insert(failure->lane).second)
        if (const auto &built = bench_.profiles.backends(db_, failure->run.build))
          std::erase_if(changed, [&](std::string_view backend) {
            if (!contains(*built, backend))
              facts_.fleet.unbuilt.push_back(
                  fmt::format("{}/{}", bench_.layout.backend_folder, backend));
            return !contains(*built, backend);
          });
  }

  /// Nothing if `pass` is no pass at all, because the test had stopped running.
  std::optional<Recovery> load_recovery(const Observation &pass) {
    // The last one on the pass's lane. A spell may end on a lane that had no part in it.
    const Observation *failure =
        std::ranges::max(episode_.failures, {}, [&](const Observation *seen) {
          return std::tuple(seen < &pass, seen->lane == pass.lane, seen);
        });
    Recovery recovery{candidates(std::max(failure->run.position, pass.run.position - max_range),
                                 pass.run.position)};
    const TestChange change = change_to_test(recovery.commits);
    const TestStanding standing = standing_in(pass);
    if (standing == TestStanding::Passed ||
        (standing == TestStanding::Unknown && !(change.file && disables_test(*change.file))))
      return recovery;
    disabled_by = change.commit ? std::optional(*change.commit) : std::nullopt;
    return std::nullopt;
  }

  std::optional<Commit> disabled_by; ///< Set by load_recovery().

private:
  /// The newest revision that holds the cause, as far as anything tells.
  Position still_broken_at() const {
    if (episode_.end)
      return episode_.last_fail();
    const auto undoing =
        std::ranges::upper_bound(facts_.undoings, episode_.last_fail(), {}, &Commit::position);
    return undoing == facts_.undoings.end() ? no_end : undoing->position - 1;
  }

  std::vector<Candidate> candidates(Position after, Position last) {
    if (!bench_.repository)
      return {};
    return bench_.candidates.load(*bench_.repository, commits_between(db_, after, last),
                                  facts_.clues);
  }

  TestStanding standing_in(const Observation &pass) {
    return follows_one_test(facts_.clues.failure) && pass.run.has_log
               ? bench_.rosters.standing(db_, pass.run.step, std::string(pass.test))
               : TestStanding::Unknown;
  }

  struct TestChange {
    const FileChange *file = nullptr;
    bool moved = false;
    const Commit *commit = nullptr;
  };

  /// The last change that the commits made to the failing test, and whether any moved it there.
  TestChange change_to_test(const std::vector<Candidate> &commits) const {
    TestChange last;
    for (const Candidate &candidate : commits)
      for (const FileChange &file : candidate.changes->files)
        if (is_failing_test(file.path, facts_.clues, bench_.layout))
          last = {&file, last.moved || was_moved(file, *candidate.changes), &candidate.commit};
    return last;
  }

  void check_last_pass() {
    const Observation &pass = *episode_.last_pass;
    // A commit that adds or enables the test explains why the last pass did not run it.
    const TestChange change = change_to_test(facts_.range);
    facts_.start_doubted =
        change.moved || (!change.file && standing_in(pass) == TestStanding::NotRun);
    facts_.test_red_since =
        first_failure_of_test(db_, facts_.clues.failure.test, pass.run.position).value_or(no_end);
  }

  Db &db_;
  Workbench &bench_;
  const Episode &episode_;
  Case &facts_;
};

} // namespace

LoadedCase load_case(Db &db, Workbench &bench, const CaseRequest &request) {
  const Episode &episode = request.episode;
  LoadedCase loaded{{.clues = find_clues(request.failure, request.context, bench.layout),
                     .unattended = true,
                     .last_fail = episode.last_fail(),
                     .rulings = request.rulings}};
  Loader loader(db, bench, episode, loaded.facts);
  loader.load_crowd();
  loader.load_range();
  loader.load_fleet(request.track);
  loader.load_unbuilt();
  if (episode.first_recovery && !episode.first_recovery->assumed)
    loaded.facts.recovery = loader.load_recovery(*episode.first_recovery);
  if (episode.end && !episode.end->assumed)
    loaded.disabled = episode.end == episode.first_recovery ? !loaded.facts.recovery
                                                            : !loader.load_recovery(*episode.end);
  loaded.disabled_by = std::move(loader.disabled_by);
  return loaded;
}

void join_known_race(Db &db, Finding &finding) {
  if (is_flaky_race(finding))
    finding.key = race_key(finding, recent_races(db, finding.first_build, recent_builds));
}

std::vector<Candidate> load_commits_before(Db &db, Workbench &bench, const Case &facts,
                                           Position count) {
  const Position last = facts.range.front().commit.position - 1;
  return bench.candidates.load(*bench.repository, commits_between(db, last - count, last),
                               facts.clues);
}

} // namespace culprit
