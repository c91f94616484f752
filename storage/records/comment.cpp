#include "storage/records/comment.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const Comment &comment) {
  out = {{"commit", comment.commit},
         {"pr", comment.pr},
         {"incident", comment.incident},
         {"state", to_string(comment.state)},
         {"body", comment.body},
         {"created_at", comment.created_at},
         {"updated_at", comment.updated_at},
         {"delivery", to_string(comment.delivery)},
         {"error", or_null(comment.error)},
         {"url", or_null(comment.url)}};
}

} // namespace culprit
