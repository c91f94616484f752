#include "server/triage/test_marks.h"

#include <re2/re2.h>

namespace culprit {

bool is_restriction(const DiffLine &line) {
  static const RE2 mark(R"(^\W*(?:XFAIL|UNSUPPORTED|REQUIRES):|^@(?:expectedFailure|skip))",
                        RE2::Latin1);
  return line.added && RE2::PartialMatch(line.text, mark);
}

} // namespace culprit
