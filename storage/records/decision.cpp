#include "storage/records/decision.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const Decision &decision) {
  out = {{"id", decision.id},
         {"incident", decision.incident},
         {"action", to_string(decision.action)},
         {"commit", or_null(decision.commit)},
         {"until", decision.until},
         {"author", or_null(decision.author)},
         {"note", or_null(decision.note)},
         {"time", decision.time}};
}

} // namespace culprit
