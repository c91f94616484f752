#include "server/config/config.h"

#include "parsers/text/decode.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>

namespace culprit {

std::string_view defaults_toml();

namespace {

[[noreturn]] void reject(const toml::source_region &where, std::string_view problem) {
  throw std::runtime_error(
      fmt::format("{}:{}: {}", where.path ? *where.path : "", where.begin.line, problem));
}

using Reader = std::function<void(const toml::node &)>;

const toml::table &table_of(const toml::node &node) {
  if (!node.is_table())
    reject(node.source(), "expected a table");
  return *node.as_table();
}

void read_table(const toml::node &node, const std::map<std::string_view, Reader> &readers) {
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

template <class T> Reader scalar(T &value, std::string_view expected) {
  return [&value, expected](const toml::node &node) {
    const std::optional<T> read = node.value<T>();
    if (!read)
      reject(node.source(), fmt::format("expected {}", expected));
    value = *read;
  };
}

Reader text(std::string &value) { return scalar(value, "text in quotes"); }

Reader number(double &value, double least, double most) {
  return [&value, least, most](const toml::node &node) {
    scalar(value, "a number")(node);
    if (!(value >= least) || value > most)
      reject(node.source(), fmt::format("expected a number from {} to {}", least, most));
  };
}

Reader file_path(std::string &value, const std::string &config_path) {
  return [&](const toml::node &node) {
    text(value)(node);
    if (!value.empty())
      value = std::filesystem::path(config_path).parent_path() / value;
  };
}

const toml::array &list_of(const toml::node &node) {
  if (!node.is_array())
    reject(node.source(), "expected a list");
  return *node.as_array();
}

template <class T, class ReadItem> Reader list(std::vector<T> &items, ReadItem read_item) {
  return [&items, read_item](const toml::node &node) {
    items.clear();
    for (const toml::node &item : list_of(node))
      read_item(items.emplace_back())(item);
  };
}

Reader texts(std::vector<std::string> &items) { return list(items, text); }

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

Reader area_rule(AreaRule &rule) {
  return [&rule](const toml::node &node) {
    read_table(node, {{"paths", texts(rule.paths)}, {"functions", texts(rule.functions)}});
    if (rule.paths.empty())
      reject(node.source(), "an area's rule needs 'paths'");
  };
}

Reader area(Area &area) {
  return [&area](const toml::node &node) {
    read_table(node,
               {{"description", text(area.description)}, {"rules", list(area.rules, area_rule)}});
  };
}

Reader project(Project &project) {
  return [&project](const toml::node &node) {
    read_table(node, {{"needs", texts(project.needs)},
                      {"suites", texts(project.suites)},
                      {"generates_code", scalar(project.generates_code, "true or false")}});
  };
}

Reader rules(std::vector<Rule> &all) {
  return [&all](const toml::node &node) {
    for (const toml::node &item : list_of(node)) {
      std::string name, pattern, kind, summary, advice;
      read_table(item, {{"name", text(name)},
                        {"pattern", text(pattern)},
                        {"kind", text(kind)},
                        {"summary", text(summary)},
                        {"advice", text(advice)}});
      try {
        all.emplace_back(name, pattern, kind, summary, advice);
      } catch (const std::invalid_argument &error) {
        reject(item.source(), error.what());
      }
    }
  };
}

void apply(Config &config, std::string_view source, const std::string &path) {
  toml::table table;
  try {
    table = toml::parse(source, path);
  } catch (const toml::parse_error &error) {
    reject(error.source(), error.description());
  }
  Layout &layout = config.layout;
  read_table(table, {{"listen", text(config.listen)},
                     {"data", file_path(config.data, path)},
                     {"repo", file_path(config.repo, path)},
                     {"buildbot", text(config.buildbot)},
                     {"public_url", text(config.public_url)},
                     {"repo_url", text(config.repo_url)},
                     {"backfill_days", number(config.backfill_days, 0, 365)},
                     {"poll_seconds", number(config.poll_seconds, 0.1, 3600)},
                     {"toolchain", texts(layout.toolchain)},
                     {"ignored_paths", texts(layout.ignored_paths)},
                     {"backend_folder", text(layout.backend_folder)},
                     {"backends", texts(layout.backends)},
                     {"rules", rules(config.parse.rules)},
                     {"projects", named(layout.projects, project)},
                     {"areas", named(layout.areas, area)}});
  std::ranges::sort(layout.areas, {}, &Area::name);
}

} // namespace

Config default_config() {
  Config config;
  apply(config, defaults_toml(), "defaults.toml");
  return config;
}

Config parse_config(std::string_view text, const std::string &path) {
  Config config = default_config();
  apply(config, text, path);
  return config;
}

Config load_config(const std::string &path) {
  constexpr std::streamsize largest = 1 << 20;
  std::string bytes(largest + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || file.read(bytes.data(), largest + 1).bad())
    throw std::runtime_error(
        fmt::format("cannot read the config '{}': {}", path, std::strerror(errno)));
  if (file.gcount() > largest)
    throw std::runtime_error(fmt::format("the config '{}' is larger than 1 MiB", path));
  bytes.resize(file.gcount());
  return parse_config(decode_text(bytes), path);
}

} // namespace culprit
