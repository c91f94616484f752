#include "parsers/test_roster.h"

#include "parsers/layout/lit_tracker.h"
#include "parsers/text/line_reader.h"
#include "parsers/text/margin.h"

#include <unordered_map>
#include <unordered_set>

namespace culprit {
using namespace parsing;

namespace {
size_t key_of(Text name) { return std::hash<Text>()(name); }
} // namespace

struct TestRoster::State {
  void read(const RawLine &raw) {
    const LitLine line = lit.read(trim(strip_margin(raw.text)), raw.cut);
    if (line.role == LitRole::Summary) {
      has_quiet_run |= !run_is_verbose;
      run_is_verbose = false;
    }
    if (line.test.empty())
      return;
    const Outcome outcome = line.status.outcome;
    run_is_verbose |= line.role == LitRole::Start && outcome != Outcome::Failed;
    if (const auto program = shard_program(line.test))
      sharded_programs.insert(key_of(*program));
    // A test may run in several stages. A failure outweighs a pass, and a pass a skip.
    Outcome &known = outcomes.try_emplace(key_of(line.test), outcome).first->second;
    if (known == Outcome::NotRun || outcome == Outcome::Failed)
      known = outcome;
  }

  /// Verbose lit lists GoogleTest's shards, whose numbers change, and never their cases.
  bool is_googletest(Text test) const {
    for (size_t slash = test.find('/'); slash != npos; slash = test.find('/', slash + 1))
      if (sharded_programs.contains(key_of(test.substr(0, slash))))
        return true;
    return contains_any(test, {"/./", ":: ./"}) || shard_program(test);
  }

  bool lists_every_test() const {
    return !has_quiet_run && !reader.truncated() &&
           lit.finished_runs() >= std::max(lit.started_runs(), 1);
  }

  LitTracker lit;
  LineReader reader{{}, [this](const RawLine &line) {
                      read(line);
                      return false;
                    }};
  std::unordered_map<size_t, Outcome> outcomes; ///< By the hash of the name.
  std::unordered_set<size_t> sharded_programs;
  bool run_is_verbose = false, has_quiet_run = false, finished = false;
};

TestRoster::TestRoster() : state_(std::make_unique<State>()) {}

TestRoster::~TestRoster() = default;

void TestRoster::feed(std::string_view bytes) { state_->reader.feed(bytes); }

TestStanding TestRoster::standing(const std::string &test) {
  if (!state_->finished)
    state_->reader.finish();
  state_->finished = true;
  const auto found = state_->outcomes.find(key_of(test));
  if (found == state_->outcomes.end())
    return state_->lists_every_test() && !state_->is_googletest(test) ? TestStanding::NotRun
                                                                      : TestStanding::Unknown;
  if (found->second == Outcome::Failed)
    return TestStanding::Unknown;
  return found->second == Outcome::NotRun ? TestStanding::NotRun : TestStanding::Passed;
}

} // namespace culprit
