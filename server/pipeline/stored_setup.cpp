#include "server/pipeline/stored_setup.h"

#include "server/triage/configure_steps.h"
#include "storage/builds.h"
#include "storage/configure_logs.h"
#include "storage/log_remains.h"
#include "storage/logs.h"

namespace culprit {
namespace {

BuildSetup read_step(Db &db, const Step &step, std::int64_t bytes) {
  BuildSetupReader reader;
  read_log(db, step.id, [&](std::string_view piece) { reader.feed(piece); }, 0, bytes);
  return reader.finish();
}

/// The runs of CMake in the steps before the one named `last`.
std::vector<Configure> configures_before(Db &db, const Build &build, std::string_view last) {
  std::vector<Configure> all;
  for (const Step &step : build.steps) {
    if (step.name == last)
      break;
    if (step.log_bytes > 0)
      for (Configure &configure : setup_at_start(db, step).configures) {
        configure.log_line = 0;
        all.push_back(std::move(configure));
      }
  }
  return all;
}

std::vector<Configure> borrow_configures(Db &db, const Build &build, std::string_view last) {
  constexpr int builds_searched = 200;
  constexpr size_t builds_read = 3;
  if (std::ranges::none_of(logged_step_names(db, build.builder), is_configure_step))
    return {};
  std::vector<Id> tried;
  for (const LoggedStep &step :
       logged_steps_near(db, build.builder, build.number, builds_searched)) {
    if (!is_configure_step(step.name) || contains(tried, step.build))
      continue;
    tried.push_back(step.build);
    std::vector<Configure> found = configures_before(db, load_build(db, step.build), last);
    if (!found.empty() || tried.size() == builds_read)
      return found;
  }
  return {};
}

} // namespace

BuildSetup setup_of_step(Db &db, const Step &step) {
  return step.log_expired ? load_remains(db, step.id).value().setup
                          : read_step(db, step, LogPacker::max_bytes);
}

BuildSetup setup_at_start(Db &db, const Step &step) {
  constexpr std::int64_t header_bytes = 32 << 10;
  constexpr std::int64_t configure_bytes = 4 << 20;
  if (step.log_expired)
    return load_remains(db, step.id).value().setup_at_start;
  return read_step(db, step, is_configure_step(step.name) ? configure_bytes : header_bytes);
}

StoredSetup load_setup(Db &db, const Build &build, std::string_view step) {
  StoredSetup stored;
  if (const auto failed = std::ranges::find(build.steps, step, &Step::name);
      failed != build.steps.end())
    stored.setup = setup_of_step(db, *failed);
  std::vector<Configure> &configures = stored.setup.configures;
  std::vector<Configure> earlier = configures_before(db, build, step);
  stored.own = !earlier.empty() || !configures.empty();
  if (!stored.own)
    earlier = borrow_configures(db, build, step);
  configures.insert(configures.begin(), earlier.begin(), earlier.end());
  return stored;
}

} // namespace culprit
