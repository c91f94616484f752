#include "storage/records/remedy.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const Remedy &remedy) {
  out = {{"reproduce", or_null(remedy.reproduce)},
         {"update", or_null(remedy.update)},
         {"reverts", remedy.reverts},
         {"revert", or_null(remedy.revert)}};
}

void from_json(const Json &in, Remedy &remedy) {
  remedy = {.reproduce = text_or_empty(in, "reproduce"),
            .update = text_or_empty(in, "update"),
            .reverts = in.at("reverts"),
            .revert = text_or_empty(in, "revert")};
}

} // namespace culprit
