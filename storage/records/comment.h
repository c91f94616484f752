// comment.h - What a blamed commit is told.
#pragma once
#include "storage/records/post.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

enum class CommentState { Blaming, Resolved, Retracted };
constexpr std::array<std::string_view, 3> names(CommentState /*tag*/) {
  return {"blaming", "resolved", "retracted"};
}

struct Comment {
  Id id = 0;
  std::string commit;
  std::optional<int> pr;
  Id incident = 0;
  CommentState state = CommentState::Blaming;
  std::string body; ///< GitHub-flavoured Markdown.
  Time created_at = 0, updated_at = 0;

  // From the comment's Post.
  Delivery delivery = Delivery::Recorded;
  std::string url;   ///< Empty until posted.
  std::string error; ///< Why GitHub does not hold this text.
};

void to_json(nlohmann::json &out, const Comment &comment);

} // namespace culprit
