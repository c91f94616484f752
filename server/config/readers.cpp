#include "server/config/readers.h"

#include "server/config/url.h"
#include "storage/records/text.h"

#include <fmt/core.h>

#include <filesystem>
#include <numeric>
#include <utility>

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

std::string at(const toml::source_region &where, std::string_view problem) {
  return fmt::format("{}:{}: {}", where.path ? *where.path : "", where.begin.line, problem);
}

/// Levenshtein's.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i)
      diagonal = std::exchange(
          row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
  }
  return row.back();
}

/// After a slip of the pen, the likeliest mistake is a word too few or too many, as in "token" for
/// "token_file".
std::string_view nearest_key(std::string_view key, const Readers &readers) {
  constexpr size_t slip = 2;
  const std::string given = lowercase(key);
  return std::ranges::min_element(readers, {},
                                  [&](const auto &entry) {
                                    const std::string_view known = entry.first;
                                    const size_t edits = edit_distance(given, known);
                                    const bool part = has(known, given) || has(given, known);
                                    return std::pair(part ? std::min(edits, slip) : edits, edits);
                                  })
      ->first;
}

} // namespace

void reject(const toml::source_region &where, std::string_view problem) {
  throw std::runtime_error(at(where, problem));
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
    throw UnknownKey(
        at(key.source(),
           fmt::format("unknown key '{}'; the nearest is '{}', and the keys here are {}", key.str(),
                       nearest_key(key.str(), readers), known)),
        key.str());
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

Reader web_address(std::string &value) {
  return [&value](const toml::node &node) {
    text(value)(node);
    try {
      value = value.empty() ? "" : base_url(value, "this");
    } catch (const std::runtime_error &error) {
      reject(node.source(), error.what());
    }
  };
}

Reader file_path(std::string &value, const std::string &config_path) {
  return [&](const toml::node &node) {
    text(value)(node);
    if (value.starts_with('~'))
      reject(node.source(), "'~' stands for nothing here; write the folder's whole path");
    if (!value.empty())
      value = std::filesystem::path(config_path).parent_path() / value;
  };
}

} // namespace culprit::config
