#include "server/cli/bisect_command.h"

#include "server/bisect/run/log_prior.h"
#include "server/cli/bisect_progress.h"
#include "server/cli/log_input.h"
#include "server/cli/terminal.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>

namespace culprit {
namespace {

constexpr Position longest_range = 1'000'000;

std::atomic<int> interrupted_by = 0;

void catch_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, [](int number) { interrupted_by = number; }) == SIG_IGN &&
        signal == SIGHUP)
      std::signal(signal, SIG_IGN); // Under nohup.
  std::signal(SIGCHLD, SIG_DFL);    // If it came ignored, no exit status could be read.
}

/// All that a result depends on, but for the commit.
std::vector<std::string> identity_of(const LocalOptions &options) {
  std::vector<std::string> identity = options.command;
  identity.insert(identity.end(),
                  {std::filesystem::canonical(options.repository), options.commits.front(),
                   options.commits.back(), options.timeout_is_bad ? "hang" : ""});
  for (const Failure &failure : options.wanted)
    identity.push_back(failure.signature);
  return identity;
}

struct Conclusion {
  Answer answer;
  std::vector<Standout> candidates; ///< Likeliest first.
  std::vector<std::string> evidence;
};

Conclusion conclude(const Search &search, const LogPrior &log) {
  constexpr size_t most_listed = 20;
  Conclusion end{find_answer(search)};
  const Answer &answer = end.answer;
  const Posterior posterior = find_posterior(search);
  switch (answer.kind) {
  case AnswerKind::Commit:
    if (!log.evidence.empty())
      end.evidence = log.evidence[answer.first];
    end.candidates = {{answer.first, answer.probability}};
    [[fallthrough]];
  case AnswerKind::NoCommit:
    end.evidence.insert(end.evidence.begin(), describe_results(search, answer));
    break;
  case AnswerKind::Skipped: {
    const std::vector<double> commits = commit_probabilities(search, posterior);
    for (int point = answer.first; point <= answer.last; ++point)
      end.candidates.push_back({point, commits[point]});
    std::ranges::stable_sort(end.candidates, std::greater(), &Standout::probability);
    end.evidence = {search.total().results() == 0
                        ? "Every probe was skipped, the good and the bad commit included."
                        : fmt::format("Skips leave {} undecided.",
                                      count_of(std::ssize(end.candidates), "commit"))};
    break;
  }
  case AnswerKind::Unfinished:
    end.candidates = leading_suspects(search, posterior, most_listed);
    end.evidence = {fmt::format("Still undecided; the chance that no commit did it is {}.",
                                percent(posterior.none.probability))};
    end.answer.probability = end.candidates.empty() ? 0 : end.candidates.front().probability;
    break;
  case AnswerKind::Contradiction:
    throw std::runtime_error("the results contradict each other, so the command is not "
                             "deterministic; run again without --deterministic to go on from them");
  }
  return end;
}

std::string as_json(const Conclusion &end, const Search &search,
                    const std::vector<Commit> &commits) {
  const bool named = end.answer.kind == AnswerKind::Commit;
  const Runs all = search.total();
  Json candidates = Json::array();
  Json suspects = Json::array();
  for (const auto [point, probability] : end.candidates) {
    candidates.push_back(commits[point].sha);
    suspects.push_back({{"commit", commits[point].sha},
                        {"pr", commits[point].pr},
                        {"title", commits[point].title},
                        {"probability", probability}});
  }
  return dump({{"commit", named ? Json(commits[end.answer.first].sha) : Json()},
               {"probability", end.answer.probability},
               {"runs", all.results() + all.skips},
               {"skips", all.skips},
               {"candidates", candidates},
               {"suspects", suspects},
               {"answer", to_string(end.answer.kind)},
               {"evidence", end.evidence}}) +
         "\n";
}

std::string as_text(const Conclusion &end, const Search &search,
                    const std::vector<Commit> &commits) {
  constexpr size_t most_shown = 30;
  const Runs all = search.total();
  const std::string runs = count_of(all.results() + all.skips, "run");
  std::string text;
  if (end.answer.kind == AnswerKind::Commit) {
    const Commit &commit = commits[end.answer.first];
    text = fmt::format("{} is the first bad commit ({}after {})\n  {}\n  by {}\n",
                       Terminal(stdout).paint(Colour::Red, commit.sha),
                       search.deterministic ? "" : percent(end.answer.probability) + ", ", runs,
                       printable(commit.title), printable(commit.author));
    for (const std::string &sentence : end.evidence)
      text += fmt::format("  {}\n", printable(sentence));
    return text;
  }
  text = fmt::format("after {}: {}\n", runs, lowercase(end.evidence.front()));
  for (size_t i = 0; i < std::min(end.candidates.size(), most_shown); ++i) {
    const Commit &commit = commits[end.candidates[i].point];
    text += fmt::format("  {:>8}  {}  {}\n", percent(end.candidates[i].probability), commit.sha,
                        printable(commit.title));
  }
  if (end.candidates.size() > most_shown)
    text += fmt::format("  and {} more, which --json lists\n", end.candidates.size() - most_shown);
  return text;
}

} // namespace

int run_bisect(const BisectArguments &arguments, const Config &config) {
  const Repository repository(config.repo);
  const Range range = load_range(repository, {arguments.good, arguments.bad}, longest_range);
  if (!range.doubt.empty())
    throw GitError("cannot bisect. " + range.doubt);
  std::vector<Commit> commits = {repository.commit(range.good)};
  commits.insert(commits.end(), range.commits.begin(), range.commits.end());

  LocalOptions options{.repository = config.repo,
                       .command = arguments.command,
                       .parse = config.parse,
                       .timeout = std::chrono::duration<double>(arguments.timeout_seconds),
                       .timeout_is_bad = arguments.timeout_is_bad,
                       .jobs = arguments.jobs,
                       .most_runs = arguments.max_runs};
  std::map<std::string_view, int> points;
  for (const Commit &commit : commits) {
    points[commit.sha] = static_cast<int>(options.commits.size());
    options.commits.push_back(commit.sha);
  }
  LogPrior log{even_prior(static_cast<int>(range.commits.size()))};
  if (arguments.log) {
    ParsedLog parsed = parse_file(*arguments.log, config.parse);
    if (parsed.failures.empty())
      fmt::print(
          stderr, "{}",
          Terminal(stderr).warning("the log shows no failure, so every failing probe is bad"));
    log = weigh_log(parsed, repository, range, config.layout);
    options.wanted = std::move(parsed.failures);
  }

  Search search{log.prior, arguments.deterministic};
  Journal journal(arguments.work_dir, identity_of(options), arguments.restart);
  for (const Journal::Entry &entry : journal.earlier())
    if (const auto found = points.find(entry.commit); found != points.end())
      search.add(found->second, entry.result);
  fmt::print(stderr, "bisecting {} in {}\n", count_of(search.last(), "commit"),
             printable(journal.folder().string()));
  if (!journal.earlier().empty())
    fmt::print(stderr, "resuming after {}; --restart would drop them\n",
               count_of(std::ssize(journal.earlier()), "run"));

  BisectProgress progress(search, commits);
  progress.print_standing();
  catch_interruptions();
  bisect_locally(search, journal, options,
                 {[&](int point) { progress.print_start(point); },
                  [&](const FinishedProbe &probe) { progress.print_result(probe); },
                  [] { return interrupted_by != 0; }});
  const Conclusion end = conclude(search, log);
  const bool unfinished = end.answer.kind == AnswerKind::Unfinished;
  if (unfinished && interrupted_by != 0) {
    fmt::print(stderr, "interrupted; run the same command again to resume\n");
    return 128 + interrupted_by;
  }
  fmt::print("{}", (arguments.json ? as_json : as_text)(end, search, commits));
  std::fflush(stdout);
  if (unfinished)
    fmt::print(stderr, "{}",
               Terminal(stderr).note("run it again with a higher --max-runs to go on"));
  else
    journal.finish();
  return 0;
}

} // namespace culprit
