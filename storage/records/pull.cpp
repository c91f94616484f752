#include "storage/records/pull.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const OpenPull &pull) {
  out = {{"commit", nullptr},       {"pr", pull.number},
         {"title", pull.title},     {"author", or_null(pull.author)},
         {"time", pull.updated_at}, {"state", "open"},
         {"draft", pull.draft},     {"base", pull.base},
         {"head", pull.head},       {"url", or_null(pull.url)}};
}

} // namespace culprit
