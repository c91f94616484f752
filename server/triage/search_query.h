// search_query.h - What did a person type or paste into the search box?
//
// "1234567" is a PR's number, the start of a hash or a word, so a query keeps every reading and the
// database decides.
#pragma once
#include "storage/records/basics.h"

namespace culprit {

/// A build's address on a Buildbot.
struct BuildLink {
  std::string site;    ///< Host and path: "lab.llvm.org/buildbot".
  std::string builder; ///< Its id there, or its name.
  std::int64_t number = 0;
  bool operator==(const BuildLink &) const = default;
};

/// Takes the old and the new form of the fragment, and ignores a step or a log after the number.
std::optional<BuildLink> read_build_link(std::string_view url);

struct SearchQuery {
  std::string hash;
  std::optional<int> pr;
  std::optional<BuildLink> build;
  /// To look for in names and messages. A diagnostic loses its place, which differs by builder.
  std::string text;
  bool operator==(const SearchQuery &) const = default;
};

SearchQuery read_search_query(std::string_view typed);

} // namespace culprit
