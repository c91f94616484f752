// build_url.h - The address of a build's page, as people copy it from Buildbot or a comment.
#pragma once
#include <cstdint>
#include <string>

namespace culprit {

struct BuildAddress {
  std::string builder; ///< An id or a name.
  std::int64_t number = 0;
};

/// Throws std::runtime_error unless `url` is a build of the Buildbot at `base`: ids belong to one
/// master, and no other host is to be contacted.
BuildAddress parse_build_url(std::string_view url, const std::string &base);

} // namespace culprit
