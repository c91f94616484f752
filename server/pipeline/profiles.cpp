#include "server/pipeline/profiles.h"

#include "server/pipeline/stored_setup.h"

namespace culprit {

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
