// profiles.h - What is known of each builder's configuration. Logs are read for it now and then.
#pragma once
#include "server/triage/configuration.h"
#include "storage/records/build.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

class Profiles {
public:
  /// `build` is one of the builder's.
  BuilderProfile of(Db &db, const Build &build);
  /// Whether both builds show their own CMake options, and those differ in more than paths and
  /// numbers.
  bool differ(Db &db, Id before, Id after);
  /// See built_backends().
  const Backends &backends(Db &db, Id build);

private:
  struct Options {
    std::int64_t read_at = 0; ///< A build's number.
    std::vector<std::string> arguments;
  };
  std::map<std::string, Options> options_; ///< By builder.
  std::map<std::pair<Id, Id>, bool> differences_;
  std::map<Id, Backends> backends_;
};

} // namespace culprit
