#include "parsers/rule.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <stdexcept>

namespace culprit {
namespace {
std::string all_kinds() {
  std::string names;
  for (int kind = 0; kind <= static_cast<int>(FailureKind::Infra); ++kind)
    names += fmt::format("{}{}", kind ? ", " : "", to_string(static_cast<FailureKind>(kind)));
  return names;
}
} // namespace

Rule::Rule(std::string name, const std::string &pattern, std::string_view kind, std::string summary,
           std::string advice)
    : name_(std::move(name)), summary_(std::move(summary)), advice_(std::move(advice)),
      pattern_(std::make_shared<RE2>(pattern, RE2::Quiet)) {
  const auto refuse = [&](const std::string &reason) {
    throw std::invalid_argument(fmt::format("rule '{}': {}", name_, reason));
  };
  if (name_.empty())
    throw std::invalid_argument(fmt::format("the rule with pattern '{}' needs a name", pattern));
  if (!pattern_->ok())
    refuse("the pattern is not valid RE2: " + pattern_->error());
  if (RE2::PartialMatch("", *pattern_))
    refuse("the pattern matches an empty line, so it would match every log");
  for (const auto &[group, index] : pattern_->NamedCapturingGroups())
    if (group != "file" && group != "line" && group != "cause")
      refuse(fmt::format("unknown group '{}'; the groups are file, line and cause", group));
  const auto parsed = parse_failure_kind(kind);
  if (!parsed)
    refuse(fmt::format("unknown kind '{}'; the kinds are {}", kind, all_kinds()));
  kind_ = *parsed;
}

std::optional<Rule::Match> Rule::match(std::string_view line) const {
  if (!RE2::PartialMatch(line, *pattern_))
    return std::nullopt;
  std::vector<re2::StringPiece> groups(pattern_->NumberOfCapturingGroups() + 1);
  pattern_->Match(line, 0, line.size(), RE2::UNANCHORED, groups.data(),
                  static_cast<int>(groups.size()));
  const auto group = [&](const char *name) -> std::string_view {
    const auto &named = pattern_->NamedCapturingGroups();
    const auto found = named.find(name);
    if (found == named.end())
      return {};
    return {groups[found->second].data(), groups[found->second].size()};
  };
  return Match{group("file"), group("line"), group("cause")};
}

} // namespace culprit
