#include "storage/records/post.h"

#include "storage/records/json.h"

#include <cmath>

namespace culprit {

void to_json(Json &out, const Post &post) {
  const bool retries = post.next_try && !post.error.empty();
  out = {{"kind", to_string(post.kind)},
         {"commit", post.commit},
         {"pr", post.pr},
         {"delivery", to_string(post.delivery)},
         {"url", or_null(post.url)},
         {"error", or_null(post.error)},
         {"attempts", post.attempts},
         {"next_try", retries ? Json(static_cast<Time>(std::ceil(*post.next_try))) : Json()}};
}

} // namespace culprit
