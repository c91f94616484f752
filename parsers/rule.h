// rule.h - An operator's own pattern for a failure.
//
// Every lab has faults that only it prints: a licence server, a board that will not boot. A rule
// gives such a line a kind and a signature of its own, ahead of the built-in readers.
#pragma once
#include "parsers/failure.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace culprit {

class Rule {
public:
  /// What the groups named `file`, `line` and `cause` captured, where the pattern has them.
  struct Match {
    std::string_view file, line, cause;
  };

  /// `pattern` is RE2 syntax and `kind` a kind's name. `summary` defaults to the matched line.
  /// Throws std::invalid_argument with a message that names the rule and what is wrong with it.
  Rule(std::string name, const std::string &pattern, std::string_view kind,
       std::string summary = {}, std::string advice = {});

  std::optional<Match> match(std::string_view line) const;

  const std::string &name() const { return name_; }
  FailureKind kind() const { return kind_; }
  const std::string &summary() const { return summary_; }
  const std::string &advice() const { return advice_; }

private:
  std::string name_, summary_, advice_;
  FailureKind kind_ = FailureKind::Test;
  std::shared_ptr<const re2::RE2> pattern_;
};

} // namespace culprit
