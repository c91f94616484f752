// rate_limit.h - Lets each client make a burst of requests, and after that so many a second.
#pragma once
#include "server/http/limits.h"

#include <string>
#include <unordered_map>

namespace culprit {

class RateLimit {
public:
  RateLimit(int burst, int each_second);

  /// Counts a request, unless it is one too many.
  bool allows(const std::string &client, limits::Clock::time_point now);

private:
  limits::Clock::duration cost_, credit_;
  /// When each client's requests will all have been paid off.
  std::unordered_map<std::string, limits::Clock::time_point> debts_;
  limits::Clock::time_point next_sweep_;
};

} // namespace culprit
