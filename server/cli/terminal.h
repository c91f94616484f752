// terminal.h - Text for people, in the manner of Clang's diagnostics.
#pragma once
#include <cstdio>
#include <string>
#include <string_view>

namespace culprit {

/// `text` with whatever could drive a terminal replaced, since logs and commits are not trusted.
std::string printable(std::string_view text);

enum class Colour { Bold, Faint, Red, Green, Magenta, Cyan };

class Terminal {
public:
  /// Plain text.
  Terminal() = default;
  /// Colours only a terminal, and not when NO_COLOR is set or TERM is "dumb".
  explicit Terminal(FILE *stream);

  /// Makes `text` printable too.
  std::string paint(Colour colour, std::string_view text) const;

  /// Whole lines: "LOCATION: error: MESSAGE". The location may be empty.
  std::string error(std::string_view message, std::string_view location = "") const;
  std::string warning(std::string_view message, std::string_view location = "") const;
  std::string ok(std::string_view message, std::string_view location) const;
  std::string note(std::string_view message, std::string_view location = "") const;

private:
  std::string diagnostic(std::string_view location, Colour colour, std::string_view severity,
                         const std::string &message) const;

  bool colours_ = false;
};

/// Whether the stream is a terminal on which a line can be redrawn.
bool is_interactive(FILE *stream);

} // namespace culprit
