#include "server/config/config.h"

#include "parsers/text/decode.h"
#include "server/config/bisect_readers.h"
#include "server/config/bot_readers.h"
#include "server/config/layout_readers.h"
#include "server/config/upkeep_readers.h"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <fstream>

namespace culprit {

std::string_view defaults_toml();
std::string_view layout_toml();

namespace {

using namespace config;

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
  Readers readers = layout_readers(layout);
  readers.insert({{"listen", text(config.listen)},
                  {"data", file_path(config.data, path)},
                  {"repo", file_path(config.repo, path)},
                  {"buildbot", web_address(config.buildbot)},
                  {"public_url", web_address(config.public_url)},
                  {"repo_url", web_address(config.repo_url)},
                  {"backfill_days", number(config.backfill_days, 0, 365)},
                  {"poll_seconds", number(config.poll_seconds, 0.1, 3600)},
                  {"rules", rules(config.parse.rules)},
                  {"github", github_table(config.github, path)},
                  {"comments", comments_table(config.comments)},
                  {"bisect", bisect_table(config.bisect, path)},
                  {"clone", clone_table(config.clone, path)},
                  {"retention", retention_table(config.retention)},
                  {"areas", named(layout.areas, area)}});
  try {
    read_table(table, readers);
  } catch (const UnknownKey &error) {
    if (!readers.contains(error.key))
      throw;
    throw std::runtime_error(fmt::format("{}. The top-level key '{}' must come before the first "
                                         "[table]",
                                         error.what(), error.key));
  }
  if (!config.repo.empty() && !config.clone.url.empty())
    reject(table["repo"].node()->source(),
           "give either 'repo', a clone that you keep current, or the table [clone]");
  if (config.data.empty())
    reject(table["data"].node()->source(), "'data' must name a folder");
  std::ranges::sort(layout.areas, {}, &Area::name);
  if (const toml::node *comments = table.get("comments"))
    check_comments(config, *comments);
}

} // namespace

std::string Config::followed_repo() const {
  if (!keeps_clone())
    return repo;
  return clone.path.empty() ? (std::filesystem::path(data) / "clone.git").string() : clone.path;
}

Config default_config() {
  Config config;
  apply(config, defaults_toml(), "defaults.toml");
  apply(config, layout_toml(), "layout.toml");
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
