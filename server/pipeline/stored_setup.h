// stored_setup.h - How a stored build was configured, up to one of its steps.
#pragma once
#include "parsers/build_setup.h"
#include "storage/records/build.h"
#include "storage/sqlite.h"

namespace culprit {

struct StoredSetup {
  BuildSetup setup;
  bool own = false; ///< The options are this build's, and not those of a neighbour or none.
};

/// What the step's whole log shows, even if that has expired.
BuildSetup setup_of_step(Db &db, const Step &step);
/// The same, but a step that is not named for CMake is read only as far as its header.
BuildSetup setup_at_start(Db &db, const Step &step);

/// An incremental build skips CMake, and a client may send its log only now and then, so a build
/// that shows no options borrows those of the nearest of its builder that does.
StoredSetup load_setup(Db &db, const Build &build, std::string_view step);

} // namespace culprit
