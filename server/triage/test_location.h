// test_location.h - Where is a lit test in the repository, or a unit test in the build folder?
//
// lit names a test by its suite and its path below the suite's folder, and no log says which
// folder that is. The paths in the failure usually do; otherwise the suite's name has to.
#pragma once
#include "parsers/failure.h"
#include "server/triage/worker_paths.h"

namespace culprit {

/// The test's path below its suite's folder.
std::string_view path_in_suite(const Failure &failure);

/// "asan" for a test of the suite "AddressSanitizer-x86_64-linux": its runtime's folder in
/// compiler-rt. Empty for other suites.
std::string_view runtime_of_suite(const Failure &failure);

/// From the top of the repository. Empty if it cannot be told.
std::string locate_test(const Failure &failure, const HasPath &has_path);

struct UnitTest {
  std::string program;       ///< Below the build folder. Empty if it cannot be told.
  std::string filter;        ///< "Suite.Case"; empty where only a shard is known.
  std::string shard, shards; ///< Numbers.
};

/// Nothing unless the failure is that of a GoogleTest program that lit ran.
std::optional<UnitTest> locate_unit_test(const Failure &failure);

} // namespace culprit
