#include "server/bisect/answer.h"

#include "storage/records/text.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {
namespace {

/// After this many skips and no result, the ends tell whether the command works at all.
constexpr int hopeless_skips = 12;

/// The likeliest commit, with the neighbours that no probe can tell it from; or no commit.
Answer leading_answer(const Search &search) {
  const Posterior posterior = find_posterior(search);
  if (!posterior.possible)
    return {AnswerKind::Contradiction};
  const std::vector<double> commits = commit_probabilities(search, posterior);
  Answer best{AnswerKind::NoCommit, 0, 0, posterior.none.probability};
  Answer group{AnswerKind::Commit, 1};
  auto probed = search.runs.begin();
  for (int point = 1; point <= search.last(); ++point) {
    group.last = point;
    group.probability += commits[point];
    while (probed != search.runs.end() && probed->first < point)
      ++probed;
    if (point < search.last() && probed != search.runs.end() && probed->first == point &&
        probed->second.untestable() && (!search.deterministic || probed->second.results() == 0)) {
      group.kind = AnswerKind::Skipped;
      continue;
    }
    if (group.probability > best.probability)
      best = group;
    group = {AnswerKind::Commit, point + 1};
  }
  return best;
}

/// The answer, if only the ends are taken on trust.
Answer sure_answer(const Search &search) {
  constexpr double log_agrees = 0.9;
  Answer answer = leading_answer({even_prior(search.last()), search.deterministic, search.runs});
  answer.probability = std::min(answer.probability, 1.0);
  if (answer.kind == AnswerKind::Contradiction)
    return answer;
  if (answer.probability < sure_to_stop)
    return {};
  if (search.deterministic) {
    const auto known = [&](int point) {
      return point == 0 || point == search.last() || search.at(point).results() > 0;
    };
    return answer.kind == AnswerKind::NoCommit || (known(answer.first - 1) && known(answer.last))
               ? answer
               : Answer();
  }
  const Answer with_log = leading_answer(search);
  return with_log.first == answer.first && with_log.probability >= log_agrees ? answer : Answer();
}

bool is_hopeless(const Search &search) {
  const Runs all = search.total();
  return all.results() == 0 && all.skips >= hopeless_skips;
}

std::optional<int> unchecked_end(const Search &search, const Answer &answer) {
  if (answer.kind != AnswerKind::Commit && answer.kind != AnswerKind::Skipped &&
      !is_hopeless(search))
    return std::nullopt;
  const Runs all = search.total();
  if (all.failures == 0 && !search.at(search.last()).untestable())
    return search.last();
  if (all.passes == 0 && !search.at(0).untestable())
    return 0;
  return std::nullopt;
}

} // namespace

Answer find_answer(const Search &search) {
  Answer answer = sure_answer(search);
  if (unchecked_end(search, answer))
    return {};
  if (is_hopeless(search))
    return {AnswerKind::Skipped, 1, search.last(), 1};
  const Runs all = search.total();
  if (answer.kind == AnswerKind::Commit && (all.failures == 0 || all.passes == 0))
    answer.kind = AnswerKind::Skipped; // The end that would prove it cannot be tested.
  if (search.deterministic && answer.kind != AnswerKind::Unfinished &&
      answer.kind != AnswerKind::Contradiction)
    answer.probability = 1;
  return answer;
}

std::optional<int> end_to_check(const Search &search) {
  const Runs all = search.total();
  return all.failures > 0 && all.passes > 0 ? std::nullopt
                                            : unchecked_end(search, sure_answer(search));
}

std::vector<Standout> leading_suspects(const Search &search, const Posterior &posterior,
                                       size_t most, double share) {
  const std::vector<double> commits = commit_probabilities(search, posterior);
  std::vector<Standout> suspects;
  for (int point = 1; point <= search.last(); ++point)
    if (commits[point] > 0)
      suspects.push_back({point, commits[point]});
  std::ranges::stable_sort(suspects, std::greater(), &Standout::probability);
  size_t count = 0;
  for (double left = share * (1 - posterior.none.probability);
       count < std::min(most, suspects.size()) && left > 0; ++count)
    left -= suspects[count].probability;
  suspects.resize(count);
  return suspects;
}

std::string describe_results(const Search &search, const Answer &answer) {
  if (answer.kind == AnswerKind::Commit) {
    const Runs with = search.between(answer.last, search.last());
    const Runs without = search.between(0, answer.last - 1);
    return fmt::format("It failed in {} of {} with this commit, and in {} of {} before it.",
                       with.failures, count_of(with.results(), "probe"), without.failures,
                       without.results());
  }
  const Runs all = search.total();
  if (all.failures == 0)
    return fmt::format("No commit did it; it never failed in {}, not even on the bad commit.",
                       count_of(all.passes, "probe"));
  if (all.passes == 0)
    return "No commit did it; it fails every time everywhere, even on the good commit.";
  const double percent = 100.0 * all.failures / all.results();
  const double step = percent < 5 || percent > 95 ? 1 : 5;
  return fmt::format("No commit did it; it fails about {}% of the time everywhere ({} of {}).",
                     std::clamp(std::lround(std::round(percent / step) * step), 1L, 99L),
                     all.failures, count_of(all.results(), "probe"));
}

} // namespace culprit
