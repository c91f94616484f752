// Bisections without processes or checkouts, for the figures that need many trials. Each line of
// input is a request, and each line of output its reply; see bench.js.
#include "parsers/log_parser.h"
#include "server/bisect/run/log_prior.h"
#include "server/config/config.h"
#include "storage/records/json.h"
#include "tests/support/simulated_search.h"

#include <chrono>
#include <iostream>

namespace culprit {
namespace {

/// A made-up failure, with each commit in turn as its culprit.
Json with_dice(const Json &request) {
  const int commits = request.at("commits");
  const int trials = request.at("trials");
  std::mt19937 random(request.at("seed").get<unsigned>());
  const int first = std::uniform_int_distribution(0, commits - 1)(random);
  double right = 0, blamed_wrongly = 0, runs = 0, rounds = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const SimulatedFailure failure{1 + (first + trial) % commits, request.at("before"),
                                   request.at("after")};
    const SimulatedSearch done =
        simulate({even_prior(commits)}, failure, random, request.value("jobs", 1));
    right += failure.is_answered_by(done.answer) ? 1 : 0;
    blamed_wrongly +=
        !failure.is_answered_by(done.answer) && done.answer.kind == AnswerKind::Commit ? 1 : 0;
    runs += done.runs;
    rounds += done.rounds;
  }
  return {{"right", right / trials},
          {"blamed_wrongly", blamed_wrongly / trials},
          {"runs", runs / trials},
          {"rounds", rounds / trials}};
}

/// A real log and range. A probe fails from the labelled commit on.
Json with_log(const Json &request) {
  static const Config config = default_config();
  const Repository repository(request.at("repo"));
  const Range range =
      load_range(repository, {request.at("good").get<std::string>(), request.at("bad")}, no_end);
  const auto culprit =
      std::ranges::find(range.commits, request.at("culprit").get<std::string>(), &Commit::sha);
  const SimulatedFailure failure{static_cast<int>(culprit - range.commits.begin()) + 1};
  const ParsedLog log = parse_log(request.at("log").get<std::string>(), config.parse);
  std::mt19937 random(1);
  const SimulatedSearch done =
      simulate({weigh_log(log, repository, range, config.layout).prior, true}, failure, random);
  return {{"right", failure.is_answered_by(done.answer)}, {"runs", done.runs}};
}

/// The slowest choice in a long search of a flaky failure, with `jobs` - 1 other probes running.
Json time_choices(const Json &request) {
  using Clock = std::chrono::steady_clock;
  const int commits = request.at("commits");
  const size_t jobs = request.at("jobs");
  Search search{even_prior(commits)};
  std::mt19937 random(1);
  std::vector<int> running;
  std::chrono::duration<double> slowest{};
  while (find_answer(search).kind == AnswerKind::Unfinished) {
    const auto start = Clock::now();
    const std::optional<int> point = next_probe(search, running);
    slowest = std::max<std::chrono::duration<double>>(slowest, Clock::now() - start);
    if (point)
      running.push_back(*point);
    if (running.empty())
      break;
    if (!point || running.size() == jobs) {
      std::bernoulli_distribution fails(running.front() > commits / 3 ? 0.5 : 0);
      search.add(running.front(), fails(random) ? ProbeResult::Bad : ProbeResult::Good);
      running.erase(running.begin());
    }
  }
  return {{"seconds", slowest.count()}};
}

} // namespace
} // namespace culprit

int main() {
  using namespace culprit;
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = Json::parse(line);
    const std::string task = request.at("task");
    std::cout << dump((task == "dice"  ? with_dice
                       : task == "log" ? with_log
                                       : time_choices)(request))
              << '\n';
  }
}
