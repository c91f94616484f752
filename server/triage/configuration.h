// configuration.h - What do the builders that fail have, that those which pass do not?
//
// Buildbot's API does not describe a builder, so this goes by its name, its tags and its CMake
// options.
#pragma once
#include "parsers/build_setup.h"
#include "storage/records/basics.h"

namespace culprit {

struct BuilderProfile {
  std::string name;
  std::vector<std::string> tags, cmake_options;
};

/// Such as "only with expensive checks". Empty when nothing known sets them apart.
std::string telling_configuration(const std::vector<BuilderProfile> &failing,
                                  const std::vector<BuilderProfile> &passing);

/// Nothing where it may be any.
using Backends = std::optional<std::vector<std::string>>;
/// The backends that a build compiles in any of its stages.
Backends built_backends(const BuildSetup &setup);

/// Whether the names say that the step runs what a just-built compiler has compiled.
bool is_later_stage(std::string_view builder, std::string_view step);

} // namespace culprit
