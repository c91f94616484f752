#include "server/cli/workers.h"

#include <spdlog/spdlog.h>

namespace culprit {

Workers::~Workers() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  stop_.request_stop();
  for (const std::future<void> &worker : running_)
    if (worker.wait_until(deadline) == std::future_status::timeout) {
      spdlog::warn("leaving a long task unfinished; the next start does it again");
      std::_Exit(std::uncaught_exceptions() > 0 ? EXIT_FAILURE : EXIT_SUCCESS);
    }
}

void Workers::start(std::function<void(const std::stop_token &)> work) {
  // An exception must end the process, and not lie unseen in the future.
  running_.push_back(
      std::async(std::launch::async,
                 [work = std::move(work), stop = stop_.get_token()]() noexcept { work(stop); }));
}

} // namespace culprit
