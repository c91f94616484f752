// case_loader.h - Gathers, from the database and git, what an episode is judged on.
#pragma once
#include "server/pipeline/candidates.h"
#include "server/pipeline/profiles.h"
#include "server/pipeline/remedies.h"
#include "server/pipeline/rosters.h"
#include "storage/health.h"

namespace culprit {

/// What the judging of one track keeps for the next.
struct Workbench {
  const Layout &layout;
  bool can_fetch_logs = false;
  const Repository *repository = nullptr;
  Candidates candidates{layout};
  Rosters rosters;
  Profiles profiles;
  Remedies remedies;
  /// Clues::crowd by first failing build, symptom and last passing build. Valid for one round.
  std::map<std::tuple<Id, std::string, Id>, int> crowds;
  /// By the build that they lead up to. Valid for one round.
  std::map<Id, RecentFlakes> flakes;
  bool several_builders = false; ///< Once that is so, it stays so.
};

struct LoadedCase {
  Case facts;            ///< Without what the track's other episodes and other tracks tell.
  bool disabled = false; ///< The episode ended because the test stopped running.
  std::optional<Commit> disabled_by;
};

struct CaseRequest {
  const std::string &track;
  const Episode &episode;
  const Failure &failure;
  std::string context; ///< The names of the builders and steps that showed the failure.
  Rulings rulings;
};

LoadedCase load_case(Db &db, Workbench &bench, const CaseRequest &request);

/// Gives a flaky race the key of the incident that it belongs to, and leaves any other finding
/// alone.
void join_known_race(Db &db, Finding &finding);

/// The commits that landed shortly before the range, oldest first. The default is a third of one of
/// LLVM's working days.
std::vector<Candidate> load_commits_before(Db &db, Workbench &bench, const Case &facts,
                                           Position count = 50);

} // namespace culprit
