// event.h - One entry of an incident's timeline.
#pragma once
#include "storage/records/basics.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

enum class EventKind {
  Opened,
  Spread,
  Narrowed,
  Judged,
  Reverted,
  Relanded,
  Fixed,
  Disabled,
  Reopened,
  Merged,
  Split,
  Decided
};
constexpr std::array<std::string_view, 12> names(EventKind /*tag*/) {
  return {"opened", "spread",   "narrowed", "judged", "reverted", "relanded",
          "fixed",  "disabled", "reopened", "merged", "split",    "decided"};
}

struct Event {
  Time time = 0;
  EventKind kind = EventKind::Opened;
  std::string text; ///< A sentence, as in a verdict.
};

void to_json(nlohmann::json &out, const Event &event);

} // namespace culprit
