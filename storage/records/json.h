// json.h - The JSON type, and the conventions that every record's JSON follows.
//
// json.hpp costs seconds to compile, so only .cpp files include this header. Other headers use
// <nlohmann/json_fwd.hpp>.
#pragma once
#include <nlohmann/json.hpp>

#include <optional>
#include <string>

template <class T> struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(nlohmann::json &out, const std::optional<T> &value) {
    out = value ? nlohmann::json(*value) : nlohmann::json();
  }
  static void from_json(const nlohmann::json &in, std::optional<T> &value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

namespace culprit {

using Json = nlohmann::json;

/// Absent text is empty in C++ and null in JSON.
inline Json or_null(const std::string &text) { return text.empty() ? Json() : Json(text); }

inline std::string text_or_empty(const Json &object, const char *key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : std::string();
}

/// Serializes without throwing on bytes that are not UTF-8, which logs and commits may hold.
inline std::string dump(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace culprit
