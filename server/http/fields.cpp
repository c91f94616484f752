#include "server/http/fields.h"

#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {

Fields::Fields(const Json &object, std::string prefix)
    : object_(object), prefix_(std::move(prefix)) {}

void Fields::reject(const char *name, const std::string &what) const {
  throw HttpError(400, fmt::format("'{}{}' must be {}", prefix_, name, what));
}

void Fields::refuse_misspellings(std::initializer_list<const char *> known) const {
  const auto stem = [](std::string_view name) {
    std::string letters = lowercase(name.substr(0, name.find_last_not_of('s') + 1));
    std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
    return letters;
  };
  for (const auto &given : object_.items())
    for (const char *name : known)
      if (!object_.contains(name) && stem(given.key()) == stem(name))
        reject(given.key().c_str(), fmt::format("spelt '{}'", name));
}

const Json *Fields::find(const char *name) const {
  const auto found = object_.find(name);
  return found == object_.end() || found->is_null() ? nullptr : &*found;
}

std::string_view Fields::text(const char *name, size_t longest) const {
  const Json *value = find(name);
  if (!value)
    return "";
  if (!value->is_string())
    reject(name, "a string");
  const auto &text = value->get_ref<const std::string &>();
  if (text.size() > longest)
    reject(name, fmt::format("at most {} bytes long", longest));
  return text;
}

std::string_view Fields::required_text(const char *name, size_t longest) const {
  const std::string_view value = text(name, longest);
  if (value.empty())
    reject(name, "given, and not empty");
  return value;
}

std::optional<std::int64_t> Fields::number(const char *name, std::int64_t most) const {
  const Json *value = find(name);
  if (!value)
    return std::nullopt;
  if (!value->is_number() || value->get<double>() < 0 ||
      value->get<double>() > static_cast<double>(most))
    reject(name, fmt::format("a number from 0 to {}", most));
  return value->get<std::int64_t>();
}

std::int64_t Fields::required_number(const char *name, std::int64_t most) const {
  const std::optional<std::int64_t> value = number(name, most);
  if (!value)
    reject(name, "given");
  return *value;
}

const Json &Fields::list(const char *name, size_t longest) const {
  static const Json empty = Json::array();
  const Json *value = find(name);
  if (value && (!value->is_array() || value->size() > longest))
    reject(name, fmt::format("a list of at most {} items", longest));
  return value ? *value : empty;
}

const Json &Fields::object(const char *name) const {
  static const Json empty = Json::object();
  const Json *value = find(name);
  if (value && !value->is_object())
    reject(name, "an object");
  return value ? *value : empty;
}

} // namespace culprit
