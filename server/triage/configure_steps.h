// configure_steps.h - Which steps of a build run CMake?
#pragma once
#include "storage/records/text.h"

namespace culprit {

/// Only the name can tell, short of fetching every log: "cmake-configure", "cmake stage 2".
inline bool is_configure_step(std::string_view name) {
  return parsing::contains_any(lowercase(name), {"cmake", "configure"});
}

} // namespace culprit
