// clock.h - The wall clock, which limits, caps and pauses between attempts go by.
#pragma once
#include "storage/records/post.h"

#include <chrono>

namespace culprit::github {

inline Instant wall_clock() {
  return std::chrono::duration<Instant>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

} // namespace culprit::github
