#include "parsers/readers/infra.h"

namespace culprit::parsing {
namespace {
struct Fault {
  Clues clue;
  Text cause, summary, advice;
};

constexpr Fault faults[] = {
    {clue::Disk, "disk full", "the disk is full", "Free space on the worker, then rebuild."},
    {clue::Memory, "out of memory", "a process ran out of memory or was killed",
     "Lower the number of parallel jobs, such as LLVM_PARALLEL_LINK_JOBS, or add memory."},
    {clue::Machine, "system error", "the worker's system refused an operation",
     "Check the worker's file systems and resource limits."},
    {clue::Network, "network", "a network transfer failed", "Rebuild once the network is back."},
    {clue::Checkout, "checkout", "the worker's checkout is damaged or lacks the revision",
     "Remove the worker's source folder, then rebuild."},
};

Failure describe(const Fault &fault, Lines lines, const Line *key) {
  Failure failure = failure_at(FailureKind::Infra, lines, key, 4);
  failure.cause = fault.cause;
  failure.summary = fault.summary;
  failure.advice = fault.advice;
  return failure;
}

bool confirms(const Line &line) {
  // "Killed" alone is an ordinary word, and a compiler's error may be about any text.
  static const Pattern killed(
      R"(^Killed(?:: 9)?$|Killed signal|(?:command|error): Killed|\d+ Killed|\] Killed|\[Killed\])"
      R"(|signal 9|ut of memory|exhausted|allocate memory|heap space|paging file)"
      R"(|(?:what\(\): +|instance of '|of type )std::bad_alloc)");
  if (line.has(clue::Error) &&
      !contains_any(line.text, {"atal error", "error writing", "error closing"}))
    return false;
  return !line.has(clue::Memory) || killed.found_in(line.text);
}
} // namespace

std::optional<Failure> read_infra(Lines lines, Clues wanted) {
  for (const Fault &fault : faults)
    if (const Line *key = find_line(lines, fault.clue & wanted, confirms))
      return describe(fault, lines, key);
  return std::nullopt;
}

Failure read_killed(Lines lines, const Line *key) {
  return describe(*std::ranges::find(faults, clue::Memory, &Fault::clue), lines, key);
}

bool is_worker_fault(Text text) {
  return text.starts_with("command timed out: ") || text.starts_with("remoteFailed: ") ||
         text.starts_with("command interrupted, attempting") ||
         text.starts_with("The runner has received a shutdown");
}

Failure read_worker_fault(Lines lines, const Line *key) {
  constexpr Fault timed_out{0, "command timed out",
                            "Buildbot killed the command for taking too long",
                            "Set lit's --timeout so that a hanging test is named."};
  constexpr Fault lost{0, "worker lost", "the worker was lost or the build was stopped", ""};
  return describe(contains_any(key->text, {"timed out", " seconds "}) ? timed_out : lost, lines,
                  key);
}

} // namespace culprit::parsing
