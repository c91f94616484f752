#include "parsers/failure.h"

#include <algorithm>
#include <array>

namespace culprit {
namespace {
constexpr std::array<std::string_view, 15> kind_names = {
    "filecheck",  "verify",  "crash", "sanitizer", "unittest",  "test", "timeout", "xpass",
    "unresolved", "compile", "link",  "tablegen",  "configure", "docs", "infra"};
} // namespace

std::string_view to_string(FailureKind kind) { return kind_names.at(static_cast<size_t>(kind)); }

std::optional<FailureKind> parse_failure_kind(std::string_view name) {
  const auto *found = std::ranges::find(kind_names, name);
  if (found == kind_names.end())
    return std::nullopt;
  return static_cast<FailureKind>(found - kind_names.begin());
}

} // namespace culprit
