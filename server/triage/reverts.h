// reverts.h - Was this commit reverted or fixed, and did it land again?
#pragma once
#include "storage/records/commit.h"

#include <tuple>

namespace culprit {

struct Fate {
  const Commit *revert = nullptr; ///< The first commit that reverts it.
  const Commit *reland = nullptr; ///< The first after that which brings it back.
  /// The first that says it fixes it, before any revert. That is a claim: "Follow-up to #12" may
  /// mend something else, or nothing.
  const Commit *fix = nullptr;

  /// For `auto [revert, reland] = find_fate(...)`.
  template <size_t Index> const Commit *get() const { return Index == 0 ? revert : reland; }
};

/// `undoings` are commits with an `undo`, oldest first. The result points into them.
Fate find_fate(const Commit &commit, const std::vector<Commit> &undoings);

/// "#123" where the commit has a PR, else its short hash.
std::string cite(const Commit &commit);

} // namespace culprit

template <> struct std::tuple_size<culprit::Fate> : std::integral_constant<size_t, 2> {};
template <size_t Index> struct std::tuple_element<Index, culprit::Fate> {
  using type = const culprit::Commit *;
};
