#include "server/pipeline/profiles.h"

#include "server/pipeline/stored_setup.h"
#include "storage/builds.h"

#include <re2/re2.h>

#include <set>

namespace culprit {
namespace {

constexpr size_t most_kept = 10'000;

/// Empty if the build's logs show none.
std::set<std::string> steady_options(Db &db, Id build) {
  static const RE2 varies(R"([/\\]|\d{3}|[0-9a-f]{7})", RE2::Latin1);
  const StoredSetup stored = load_setup(db, load_build(db, build), "");
  std::set<std::string> options;
  if (stored.own && !stored.setup.configures.empty()) // A failed build may lack the later stages.
    for (const std::string &argument : stored.setup.configures.front().arguments)
      if (!RE2::PartialMatch(argument, varies))
        options.insert(argument);
  return options;
}

} // namespace

bool Profiles::differ(Db &db, Id before, Id after) {
  if (differences_.size() >= most_kept)
    differences_.clear();
  const auto [entry, fresh] = differences_.try_emplace({before, after});
  if (fresh && before != 0) {
    const std::set<std::string> now = steady_options(db, after);
    const std::set<std::string> then = now.empty() ? now : steady_options(db, before);
    entry->second = !then.empty() && then != now;
  }
  return entry->second;
}

const Backends &Profiles::backends(Db &db, Id build) {
  if (const auto known = backends_.find(build); known != backends_.end())
    return known->second;
  if (backends_.size() >= most_kept)
    backends_.clear();
  return backends_[build] = built_backends(load_setup(db, load_build(db, build), "").setup);
}

BuilderProfile Profiles::of(Db &db, const Build &build) {
  constexpr std::int64_t builds_between_reads = 20;
  const auto [entry, fresh] = options_.try_emplace(build.builder);
  Options &options = entry->second;
  if (fresh || std::abs(build.number - options.read_at) >= builds_between_reads) {
    options = {build.number};
    for (const Configure &configure : load_setup(db, build, "").setup.configures)
      std::ranges::copy(configure.arguments, std::back_inserter(options.arguments));
  }
  return {build.builder, build.tags, options.arguments};
}

} // namespace culprit
