// shell.h - Writes text from a log into a command that someone will paste into a shell.
#pragma once
#include <string>
#include <string_view>

namespace culprit {

/// Stands in a word for the absolute path of the checkout.
constexpr char checkout_mark = '\x01';

/// Whether `text` is UTF-8 without control characters or any that reorder text. No quoting makes
/// those safe to paste, so a command leaves such text out.
bool is_pastable(std::string_view text);

/// `text` as one word of a POSIX shell, with "$PWD" for each `checkout_mark`.
std::string shell_word(std::string_view text);

} // namespace culprit
