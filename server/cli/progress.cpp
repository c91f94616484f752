#include "server/cli/progress.h"

#include "server/cli/terminal.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <condition_variable>

namespace culprit {

Progress::Progress(std::string task) : task_(std::move(task)) {
  if (is_interactive(stderr))
    thread_ = std::jthread([this](const std::stop_token &stop) { show(stop); });
}

void Progress::start(std::string task) {
  const std::scoped_lock lock(mutex_);
  task_ = std::move(task);
  bytes_ = 0;
}

void Progress::show(const std::stop_token &stop) {
  using namespace std::chrono_literals;
  constexpr size_t longest = 56; // A line that wraps cannot be erased.
  const auto began = std::chrono::steady_clock::now();
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  bool shown = false;
  while (
      !never.wait_for(lock, stop, shown ? 100ms : 400ms, [&] { return stop.stop_requested(); })) {
    const size_t megabytes = bytes_ / 1'000'000;
    fmt::print(stderr, "\r\x1b[K{}: {}{:.1f} s", printable(shorten(task_, longest)),
               megabytes > 0 ? fmt::format("{} MB, ", megabytes) : "",
               std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    shown = true;
  }
  if (shown)
    fmt::print(stderr, "\r\x1b[K");
}

} // namespace culprit
