// basics.h - Units shared by all records, and names for their enumerations.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

using Id = std::int64_t;
using Time = std::int64_t; ///< Unix seconds.
/// A place along the first-parent history of the watched branch; larger is newer.
using Position = std::int64_t;

constexpr Time seconds_per_day = 86400;

/// An enumeration with a `names(E)` function that lists its values' names in order.
template <class E>
concept NamedEnum = requires(E value) { names(value); };

template <NamedEnum E> std::string_view to_string(E value) {
  return names(value).at(static_cast<size_t>(value));
}

template <NamedEnum E> std::optional<E> parse_enum(std::string_view name) {
  const auto all = names(E{});
  const auto found = std::ranges::find(all, name);
  if (found == all.end())
    return std::nullopt;
  return static_cast<E>(found - all.begin());
}

template <class Range, class Value> bool contains(const Range &range, const Value &value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// Appends `value` unless it is there already. For short lists.
template <class T> void add_once(std::vector<T> &list, T value) {
  if (!contains(list, value))
    list.push_back(std::move(value));
}

} // namespace culprit
