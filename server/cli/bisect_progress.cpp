#include "server/cli/bisect_progress.h"

#include "server/bisect/next_probe.h"
#include "server/cli/terminal.h"
#include "storage/records/text.h"

#include <fmt/format.h>

namespace culprit {

void BisectProgress::print_start(int point) {
  fmt::print(stderr, "probe {}: {}  {}\n", ++started_, short_sha(commits_[point].sha),
             printable(shorten(commits_[point].title, 72)));
}

void BisectProgress::print_result(const FinishedProbe &probe) {
  const std::string commit = short_sha(commits_[probe.point].sha);
  if (!probe.result) {
    fmt::print(stderr, "  {} is cancelled: other results have made it useless\n", commit);
    return;
  }
  fmt::print(stderr, "  {}: {} after {:.1f} s{}\n", commit, to_string(*probe.result),
             probe.took.count(),
             probe.detail.empty() ? "" : " (" + printable(shorten(probe.detail, 160)) + ")");
  print_standing();
}

void BisectProgress::print_standing() {
  constexpr size_t shown = 3;
  constexpr double worth_showing = 0.005;
  if (find_answer(search_).kind != AnswerKind::Unfinished)
    return;
  // Estimates take no more than a twentieth of the time. Between them, the last one counts down.
  if (const auto now = std::chrono::steady_clock::now(); now >= next_estimate_) {
    left_ = runs_left(search_);
    next_estimate_ = now + 20 * (std::chrono::steady_clock::now() - now);
  } else if (left_) {
    --*left_;
  }
  const Posterior posterior = find_posterior(search_);
  std::vector<std::string> leaders;
  for (const auto [point, probability] : leading_suspects(search_, posterior, shown))
    leaders.push_back(fmt::format("{} {}", short_sha(commits_[point].sha), percent(probability)));
  if (posterior.none.probability >= worth_showing)
    leaders.push_back("no commit " + percent(posterior.none.probability));
  fmt::print(stderr, "  suspects: {}; {} left\n", fmt::join(leaders, ", "),
             left_ ? "about " + count_of(std::max(1, *left_), "run") : "hundreds of runs");
}

} // namespace culprit
