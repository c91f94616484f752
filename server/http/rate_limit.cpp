#include "server/http/rate_limit.h"

#include <algorithm>

namespace culprit {

RateLimit::RateLimit(int burst, int each_second)
    : cost_(limits::Clock::duration(limits::seconds(1)) / each_second), credit_(burst * cost_) {}

bool RateLimit::allows(const std::string &client, limits::Clock::time_point now) {
  if (now >= next_sweep_) {
    std::erase_if(debts_, [&](const auto &debt) { return debt.second <= now; });
    next_sweep_ = now + limits::seconds(1);
  }
  limits::Clock::time_point &paid_off = debts_[client];
  const limits::Clock::time_point later = std::max(paid_off, now) + cost_;
  if (later > now + credit_)
    return false;
  paid_off = later;
  return true;
}

} // namespace culprit
