#include "storage/records/remedy.h"

#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const Remedy &remedy) {
  out = {{"reproduce", or_null(remedy.reproduce)},
         {"update", or_null(remedy.update)},
         {"reverts", remedy.reverts},
         {"revert", or_null(remedy.revert)},
         {"revert_check", to_string(remedy.revert_check)},
         {"checked_against", or_null(remedy.checked_against)},
         {"revert_note", or_null(remedy.revert_note)}};
}

void from_json(const Json &in, Remedy &remedy) {
  remedy = {.reproduce = text_or_empty(in, "reproduce"),
            .update = text_or_empty(in, "update"),
            .reverts = in.at("reverts"),
            .revert = text_or_empty(in, "revert"),
            .revert_check = parse_enum<RevertCheck>(text_or_empty(in, "revert_check"))
                                .value_or(RevertCheck::Unchecked),
            .checked_against = text_or_empty(in, "checked_against"),
            .revert_note = text_or_empty(in, "revert_note")};
}

} // namespace culprit
