#include "server/bisect/run/local_bisection.h"

#include "server/bisect/next_probe.h"
#include "server/bisect/reading.h"
#include "server/bisect/run/worktree.h"
#include "server/pipeline/wakeup.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <deque>
#include <fstream>
#include <future>
#include <thread>

namespace culprit {
namespace {

namespace fs = std::filesystem;

std::vector<Failure> failures_in(const fs::path &output, const ParseOptions &options) {
  LogParser parser(options);
  std::ifstream in(output, std::ios::binary);
  std::vector<char> block(size_t{64} << 10);
  while (!parser.full() && in.read(block.data(), std::ssize(block)).gcount() > 0)
    parser.feed({block.data(), static_cast<size_t>(in.gcount())});
  return parser.finish().failures;
}

/// A script named by a relative path is the user's own if they have one there: the commits may
/// lack it. Where a commit has it, that one runs, as under `git bisect run`.
std::vector<std::string> locate_program(std::vector<std::string> command, const fs::path &worktree,
                                        const fs::path &repository) {
  const fs::path program = command.front();
  if (program.has_parent_path() && program.is_relative() && !fs::exists(worktree / program))
    for (const fs::path &own : {fs::absolute(program), fs::absolute(repository / program)})
      if (fs::exists(own)) {
        command.front() = own;
        break;
      }
  return command;
}

/// One worktree, and the probe that it is busy with.
struct Slot {
  Worktree worktree;
  fs::path output;
  int point = 0;
  std::future<FinishedProbe> outcome; ///< Valid while it is busy.
  std::jthread thread;
};

FinishedProbe probe(Slot &slot, const LocalOptions &options, const std::stop_token &stop) {
  const auto start = std::chrono::steady_clock::now();
  const std::string &sha = options.commits[slot.point];
  const fs::path &folder = slot.worktree.folder();
  FinishedProbe done{slot.point};
  if (!slot.worktree.check_out(sha, stop))
    return done;
  const Ending ending = run_process({locate_program(options.command, folder, options.repository),
                                     folder,
                                     slot.output,
                                     {"CULPRIT_COMMIT=" + sha},
                                     options.timeout},
                                    stop);
  done.took = std::chrono::steady_clock::now() - start;
  if (ending.kind == Ending::Kind::TimedOut) {
    done.result = options.timeout_is_bad ? ProbeResult::Bad : ProbeResult::Skip;
    done.detail = "timed out";
  } else if (ending.kind == Ending::Kind::Exited) {
    if (ending.status >= first_abort_status)
      throw std::runtime_error(fmt::format(
          "the command ended with status {} on {}, and 128 or more aborts a bisection; its output "
          "is in {}",
          ending.status, short_sha(sha), slot.output.string()));
    done.result = result_of_status(ending.status);
    if (ending.status == 126 || ending.status == 127)
      done.detail =
          fmt::format("status {}: a shell could not find or run something", ending.status);
    if (done.result == ProbeResult::Bad && !options.wanted.empty())
      if (const std::vector<Failure> seen = failures_in(slot.output, options.parse);
          failed_otherwise(options.wanted, seen)) {
        done.result = ProbeResult::Skip;
        done.detail = "another failure: " + seen.front().summary;
      }
  }
  if (const std::vector<std::string> &missing = slot.worktree.missing(); !missing.empty())
    done.detail += fmt::format("{}without {} that the clone lacks, such as {}",
                               done.detail.empty() ? "" : "; ",
                               count_of(std::ssize(missing), "file"), missing.front());
  return done;
}

class Run {
public:
  Run(Search &search, Journal &journal, const LocalOptions &options, const LocalObserver &observer)
      : search_(search), journal_(journal), options_(options), observer_(observer) {
    for (int job = 1; job <= options.jobs; ++job)
      slots_.push_back({{options.repository, journal.folder() / fmt::format("worktree-{}", job)},
                        journal.folder() / fmt::format("output-{}.log", job)});
  }
  Run(const Run &) = delete;
  Run &operator=(const Run &) = delete;
  ~Run() {
    for (Slot &slot : slots_) // All at once, since each may take its time.
      slot.thread.request_stop();
  }

  void to_the_end() {
    using namespace std::chrono_literals;
    while (find_answer(search_).kind == AnswerKind::Unfinished && fill_slots())
      do {
        if (observer_.interrupted())
          return;
        finished_.wait({}, 50ms);
      } while (!collect());
  }

private:
  /// Returns whether any probe is running.
  bool fill_slots() {
    std::vector<int> running;
    for (Slot &slot : slots_)
      if (slot.outcome.valid() && is_useless(search_, slot.point))
        slot.thread.request_stop();
      else if (slot.outcome.valid())
        running.push_back(slot.point);
    const Runs spent = search_.total();
    for (Slot &slot : slots_) {
      if (slot.outcome.valid())
        continue;
      const std::optional<int> point = next_probe(search_, running);
      if (!point || spent.results() + spent.skips + std::ssize(running) >= options_.most_runs)
        break;
      running.push_back(slot.point = *point);
      start(slot);
    }
    return std::ranges::any_of(slots_, [](const Slot &slot) { return slot.outcome.valid(); });
  }

  void start(Slot &slot) {
    observer_.started(slot.point);
    std::packaged_task task(
        [this, &slot](const std::stop_token &stop) { return probe(slot, options_, stop); });
    slot.outcome = task.get_future();
    slot.thread = std::jthread([this, task = std::move(task)](const std::stop_token &stop) mutable {
      task(stop);
      finished_.ring();
    });
  }

  /// Returns whether any probe had finished.
  bool collect() {
    bool any = false;
    for (Slot &slot : slots_) {
      if (!slot.outcome.valid() ||
          slot.outcome.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        continue;
      any = true;
      const FinishedProbe done = slot.outcome.get();
      if (done.result) {
        journal_.add({options_.commits[done.point], *done.result});
        search_.add(done.point, *done.result);
      }
      observer_.finished(done);
    }
    return any;
  }

  Search &search_;
  Journal &journal_;
  const LocalOptions &options_;
  const LocalObserver &observer_;
  Wakeup finished_;
  std::deque<Slot> slots_;
};

} // namespace

void bisect_locally(Search &search, Journal &journal, const LocalOptions &options,
                    const LocalObserver &observer) {
  Run(search, journal, options, observer).to_the_end();
}

} // namespace culprit
