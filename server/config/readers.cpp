#include "server/config/readers.h"

#include <fmt/core.h>

#include <filesystem>

namespace culprit::config {
namespace {

template <class T> Reader scalar(T &value, std::string_view expected) {
  return [&value, expected](const toml::node &node) {
    const std::optional<T> read = node.value<T>();
    if (!read)
      reject(node.source(), fmt::format("expected {}", expected));
    value = *read;
  };
}

} // namespace

void reject(const toml::source_region &where, std::string_view problem) {
  throw std::runtime_error(
      fmt::format("{}:{}: {}", where.path ? *where.path : "", where.begin.line, problem));
}

const toml::table &table_of(const toml::node &node) {
  if (!node.is_table())
    reject(node.source(), "expected a table");
  return *node.as_table();
}

const toml::array &list_of(const toml::node &node) {
  if (!node.is_array())
    reject(node.source(), "expected a list");
  return *node.as_array();
}

void read_table(const toml::node &node, const Readers &readers) {
  for (const auto &[key, value] : table_of(node)) {
    const auto reader = readers.find(key.str());
    if (reader != readers.end()) {
      reader->second(value);
      continue;
    }
    std::string known;
    for (const auto &entry : readers)
      known.append(known.empty() ? "" : ", ").append(entry.first);
    reject(key.source(), fmt::format("unknown key '{}'; the keys here are {}", key.str(), known));
  }
}

Reader flag(bool &value) { return scalar(value, "true or false"); }

Reader text(std::string &value) { return scalar(value, "text in quotes"); }

Reader texts(std::vector<std::string> &items) { return list(items, text); }

Reader number(double &value, double least, double most) {
  return [&value, least, most](const toml::node &node) {
    scalar(value, "a number")(node);
    if (!(value >= least) || value > most)
      reject(node.source(), fmt::format("expected a number from {} to {}", least, most));
  };
}

Reader whole_number(std::int64_t &value, std::int64_t least, std::int64_t most) {
  return [&value, least, most](const toml::node &node) {
    const std::optional<std::int64_t> read = node.value_exact<std::int64_t>();
    if (!read || *read < least || *read > most)
      reject(node.source(), fmt::format("expected a whole number from {} to {}", least, most));
    value = *read;
  };
}

Reader file_path(std::string &value, const std::string &config_path) {
  return [&](const toml::node &node) {
    text(value)(node);
    if (!value.empty())
      value = std::filesystem::path(config_path).parent_path() / value;
  };
}

} // namespace culprit::config
