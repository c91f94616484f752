// message_claims.h - What the sentences of a commit message claim about other commits.
//
// Messages cite commits for many reasons: as background, as the cause of a revert, in a quoted
// message. A citation counts only as the object of a sentence that starts by making the claim.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

/// Hashes and PR numbers, each once, in the order cited.
struct Citations {
  std::vector<std::string> commits;
  std::vector<int> prs;

  bool empty() const { return commits.empty() && prs.empty(); }
  void add(const Citations &more);
};

struct Claims {
  Citations reverted, partly_reverted, relanded, fixed;
  bool says_partial = false; ///< It calls itself a partial revert, without saying of what.
};

Claims read_claims(std::string_view body);

/// The list that opens `text`, unless the words after it narrow it: "#12 and #13, as they hang",
/// but not "#12's tests".
Citations cited_as_whole(std::string_view text);

/// What a title such as "Fix the build after #12" fixes.
Citations fixed_by_title(std::string_view title);

/// Whether `text` has words such as "partially" or "some of".
bool speaks_of_a_part(std::string_view text);

} // namespace culprit
