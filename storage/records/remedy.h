// remedy.h - What a person can run to see a failure, and to end it.
#pragma once
#include "storage/records/commit.h"

namespace culprit {

/// What trying to revert the blamed commit showed.
enum class RevertCheck {
  Unchecked, ///< No commit is blamed, or the clone lacks what the check needs.
  Clean,     ///< `reverts` revert in that order without a conflict.
  Reverted,  ///< It is already undone.
  Tangled,   ///< Too much is stacked on it, or it is too large to try.
};
constexpr std::array<std::string_view, 4> names(RevertCheck /*tag*/) {
  return {"unchecked", "clean", "reverted", "tangled"};
}

/// The commands are for a POSIX shell at the top of a checkout, and are empty when not known.
struct Remedy {
  std::string reproduce; ///< Configures, builds and runs what failed. May have several lines.
  std::string update;    ///< Regenerates the failing test's checks.
  /// The commits stacked on the blamed one, newest first, then itself. Empty unless `Clean`.
  std::vector<Commit> reverts;
  std::string revert; ///< Reverts those.
  RevertCheck revert_check = RevertCheck::Unchecked;
  std::string checked_against; ///< The commit that the revert was tried on.
  std::string revert_note;     ///< The outcome as a sentence; empty when no commit is blamed.
};

void to_json(nlohmann::json &out, const Remedy &remedy);
void from_json(const nlohmann::json &in, Remedy &remedy);

} // namespace culprit
