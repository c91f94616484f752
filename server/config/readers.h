// readers.h - Strict reading of TOML values, with errors that name the file and the line.
#pragma once
#include <toml++/toml.h>

#include <functional>
#include <map>

namespace culprit::config {

using Reader = std::function<void(const toml::node &)>;
using Readers = std::map<std::string_view, Reader>; ///< By key.

struct UnknownKey : std::runtime_error {
  UnknownKey(const std::string &message, std::string_view name)
      : std::runtime_error(message), key(name) {}
  std::string key;
};

[[noreturn]] void reject(const toml::source_region &where, std::string_view problem);

const toml::table &table_of(const toml::node &node);
const toml::array &list_of(const toml::node &node);
/// Throws UnknownKey, which names the nearest known one, for a key that has no reader.
void read_table(const toml::node &node, const Readers &readers);

Reader flag(bool &value);
Reader text(std::string &value);
Reader texts(std::vector<std::string> &items);
Reader number(double &value, double least, double most);
Reader whole_number(std::int64_t &value, std::int64_t least, std::int64_t most);
/// An http or https address, or none. It is kept as base_url() gives it.
Reader web_address(std::string &value);
/// A relative path starts from the config's folder.
Reader file_path(std::string &value, const std::string &config_path);

template <class T, class ReadItem> Reader list(std::vector<T> &items, ReadItem read_item) {
  return [&items, read_item](const toml::node &node) {
    items.clear();
    for (const toml::node &item : list_of(node))
      read_item(items.emplace_back())(item);
  };
}

/// A table of named entries, each of which is added or replaces its namesake.
template <class T, class ReadItem> Reader named(std::vector<T> &items, ReadItem read_item) {
  return [&items, read_item](const toml::node &node) {
    for (const auto &[key, value] : table_of(node)) {
      const std::string name(key.str());
      std::erase_if(items, [&](const T &item) { return item.name == name; });
      read_item(items.emplace_back(T{.name = name}))(value);
    }
  };
}

} // namespace culprit::config
