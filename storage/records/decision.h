// decision.h - What a person has said about an incident. It outranks the model.
#pragma once
#include "storage/records/basics.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

enum class Action { Confirm, Reject, Flake, Mute, Unmute, Clear };
constexpr std::array<std::string_view, 6> names(Action /*tag*/) {
  return {"confirm", "reject", "flake", "mute", "unmute", "clear"};
}

struct Decision {
  Id id = 0, incident = 0;
  Action action = Action::Confirm;
  std::string commit;        ///< Confirmed or rejected.
  std::optional<Time> until; ///< The end of a mute, by the wall clock.
  std::string author, note;
  Time time = 0; ///< By the wall clock.
};

/// Incidents merge and split, so a decision is tied to the failures that it was made about.
struct ScopedDecision {
  Decision decision;
  Id build = 0; ///< One that showed the track. 0 for a rejection that holds for every failure.
};

void to_json(nlohmann::json &out, const Decision &decision);

} // namespace culprit
