// post.h - One text on its way to GitHub, and what GitHub is known to hold of it.
//
// Triage writes what should be there (`body`, `wanted`), and the poster what is there. Each changes
// only its own fields, so neither waits for the other.
#pragma once
#include "storage/records/basics.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

using Instant = double; ///< Wall-clock time, in Unix seconds.

enum class PostKind {
  Retraction, ///< The reply that tells of a retracted comment. Most urgent first.
  Comment,
  Clearance, ///< The reply to another bot's wrong blame.
};
constexpr std::array<std::string_view, 3> names(PostKind /*tag*/) {
  return {"retraction", "comment", "clearance"};
}

enum class Delivery {
  Recorded,     ///< Made while posting was off. It is never posted.
  OutsidePilot, ///< Posted only if a builder or an area of the pilot joins.
  Queued,
  Posted,
  Dropped, ///< Over or retracted before it was posted.
  Expired, ///< Its build was a day old before it could be posted.
  Deleted, ///< By a person.
};
constexpr std::array<std::string_view, 7> names(Delivery /*tag*/) {
  return {"recorded", "outside-pilot", "queued", "posted", "dropped", "expired", "deleted"};
}

struct Post {
  Id id = 0;
  PostKind kind = PostKind::Comment;
  std::string commit;
  std::optional<int> pr;
  bool verified = false;  ///< GitHub has confirmed `pr`, or that there is none.
  bool looked_up = false; ///< GitHub has once found no PR, which may have been too early.
  bool on_commit = false; ///< It goes on the commit even if that has a PR.

  std::string body;    ///< Its first line is the marker by which it is found again.
  bool wanted = false; ///< The text is worth a new comment, and not only an edit.
  Time built_at = 0;   ///< When the build that it tells of finished.

  Delivery delivery = Delivery::Recorded;
  Id remote_id = 0;
  std::string url;
  std::string sent;               ///< The text that GitHub holds; empty if that is not known.
  bool unsure = false;            ///< A request to create it went out, and may have succeeded.
  std::optional<Instant> sent_at; ///< When it did.

  std::optional<Instant> next_try; ///< Nothing while there is nothing to do.
  int attempts = 0;                ///< Failures in a row.
  std::string error;
  std::optional<Instant> failed_at;
  bool locked = false; ///< The error is that its PR is locked.

  /// The PR that it goes on; nothing for the commit.
  std::optional<int> thread() const { return on_commit ? std::nullopt : pr; }
};

/// Without the body.
void to_json(nlohmann::json &out, const Post &post);

/// Another bot's comment that blames a PR for a build.
struct Accusation {
  Id id = 0; ///< GitHub's.
  int pr = 0;
  std::string builder;
  std::int64_t number = 0;
  Time time = 0;
  std::string defence; ///< Why the PR is not to blame; empty while that cannot be said.
};

} // namespace culprit
