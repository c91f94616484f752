// probe.cpp - The product's own signals and verdicts, for the script that fits and scores them.
//
// Reads one JSON request a line, {task, repo, good, bad, log, factors}, and answers on one line.
//   signals  each failure's commits, with the amount of each signal
//   verdict  what `culprit triage --json` says of the whole log, with `factors` for the fitted ones
//   words    each commit's distinct stems
#include "parsers/log_parser.h"
#include "server/config/config.h"
#include "server/pipeline/candidates.h"
#include "server/pipeline/one_shot.h"
#include "server/triage/evidence.h"
#include "server/triage/index.h"
#include "server/triage/words.h"
#include "storage/records/json.h"

#include <iostream>
#include <set>

namespace culprit {
namespace {

Json signals_of(const std::vector<Candidate> &range, const Clues &clues, const Layout &layout) {
  Json commits = Json::array();
  for (const Evidence &evidence : weigh_commits(range, clues, layout, no_end)) {
    Json amounts = Json::object();
    for (const auto &[signal, amount] : evidence.amounts)
      amounts[std::string(signal->name)] = amount;
    commits.push_back({{"commit", range[commits.size()].commit.sha},
                       {"strong", evidence.strong},
                       {"amounts", amounts}});
  }
  return commits;
}

Json words_of(const Repository &repository, const std::vector<Candidate> &range) {
  Json commits = Json::object();
  for (const Candidate &candidate : range) {
    const std::string message = repository.message(candidate.commit.sha);
    std::set<std::string> stems;
    for (const std::string_view text : indexed_texts(*candidate.changes, message))
      for_each_word(text, [&](std::string_view stem, std::string_view) { stems.emplace(stem); });
    commits[candidate.commit.sha] = stems;
  }
  return commits;
}

Json answer(const Json &request, Config &config) {
  const Repository repository(request.at("repo").get<std::string>());
  RangeRequest wanted{.bad = request.at("bad")};
  if (request.contains("good"))
    wanted.good = request.at("good");
  ParsedLog log = parse_log(request.value("log", ""), config.parse);
  Layout &layout = config.layout;
  layout.trial_factors = request.value("factors", decltype(layout.trial_factors)());
  if (request.at("task") == "verdict")
    return Json(triage_log(std::move(log), repository, wanted, layout, max_range)).at("verdict");

  const Range range = load_range(repository, wanted, max_range);
  Candidates candidates(layout);
  if (request.at("task") == "words")
    return words_of(repository, candidates.load(repository, range.commits, Clues()));
  Json failures = Json::array();
  for (const Clues &clues : clues_of(log, layout))
    failures.push_back({{"kind", to_string(clues.failure.kind)},
                        {"commits", signals_of(candidates.load(repository, range.commits, clues),
                                               clues, layout)}});
  return failures;
}

} // namespace
} // namespace culprit

int main() try {
  culprit::Config config = culprit::default_config();
  for (std::string line; std::getline(std::cin, line);)
    std::cout << culprit::dump(culprit::answer(culprit::Json::parse(line), config)) << '\n'
              << std::flush;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
