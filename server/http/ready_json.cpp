#include "server/http/ready_json.h"

#include "storage/records/json.h"

namespace culprit {
namespace {

bool holds_ready(const Json &value) {
  return value.is_binary() || (value.is_structured() && std::ranges::any_of(value, holds_ready));
}

} // namespace

Json ready(std::string_view text) {
  return Json::binary(Json::binary_t::container_type(text.begin(), text.end()));
}

void dump_reply(const Json &value, std::string &out) {
  if (value.is_binary()) {
    out.append(reinterpret_cast<const char *>(value.get_binary().data()),
               value.get_binary().size());
  } else if (!holds_ready(value)) {
    out += dump(value);
  } else {
    out += value.is_array() ? '[' : '{';
    for (auto member = value.begin(); member != value.end(); ++member) {
      if (value.is_object())
        out.append(dump(member.key())).append(":");
      dump_reply(*member, out);
      out += ',';
    }
    out.back() = value.is_array() ? ']' : '}';
  }
}

} // namespace culprit
