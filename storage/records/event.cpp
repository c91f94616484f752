#include "storage/records/event.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const Event &event) {
  out = {{"time", event.time}, {"kind", to_string(event.kind)}, {"text", event.text}};
}

} // namespace culprit
