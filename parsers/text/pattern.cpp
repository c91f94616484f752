#include "parsers/text/pattern.h"

#include <re2/re2.h>

#include <stdexcept>

namespace culprit::parsing {

Pattern::Pattern(const char *expression)
    : compiled_(std::make_unique<RE2>(expression, RE2::Latin1)) {
  if (!compiled_->ok() || compiled_->NumberOfCapturingGroups() >= std::ssize(Groups()))
    throw std::logic_error(std::string("bad built-in pattern: ") + expression);
}

Pattern::~Pattern() = default;

bool Pattern::found_in(Text text) const { return RE2::PartialMatch(text, *compiled_); }

std::optional<Pattern::Groups> Pattern::search(Text text) const {
  std::array<re2::StringPiece, std::tuple_size_v<Groups>> pieces;
  if (!compiled_->Match(text, 0, text.size(), RE2::UNANCHORED, pieces.data(),
                        compiled_->NumberOfCapturingGroups() + 1))
    return std::nullopt;
  Groups groups;
  for (size_t i = 0; i < groups.size(); ++i)
    groups[i] = {pieces[i].data(), pieces[i].size()};
  return groups;
}

} // namespace culprit::parsing
