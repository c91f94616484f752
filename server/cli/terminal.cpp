#include "server/cli/terminal.h"

#include "parsers/text/decode.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace culprit {
namespace {

/// The bytes of a character that moves the cursor, starts an escape or reorders text, else 0.
size_t control_size(std::string_view text) {
  const auto byte = [&](size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  if ((byte(0) < 0x20 && byte(0) != '\t' && byte(0) != '\n') || byte(0) == 0x7F)
    return 1;
  if (byte(0) == 0xC2 && byte(1) < 0xA0) // U+0080 to U+009F
    return 2;
  const bool embedding = byte(1) == 0x80 && byte(2) >= 0xAA && byte(2) <= 0xAE; // U+202A to U+202E
  const bool isolate = byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9;   // U+2066 to U+2069
  return byte(0) == 0xE2 && (embedding || isolate) ? 3 : 0;
}

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

} // namespace

std::string printable(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string out;
  for (std::string_view rest = valid; !rest.empty();) {
    const size_t control = control_size(rest);
    out += control ? "\uFFFD" : rest.substr(0, 1);
    rest.remove_prefix(control ? control : 1);
  }
  return out;
}

bool is_interactive(FILE *stream) {
  return isatty(fileno(stream)) != 0 && variable("TERM") != "dumb";
}

Terminal::Terminal(FILE *stream)
    : colours_(is_interactive(stream) && variable("NO_COLOR").empty()) {}

std::string Terminal::paint(Colour colour, std::string_view text) const {
  constexpr std::array codes = {"1", "2", "1;31", "1;32", "1;35", "1;36"};
  return colours_ ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<size_t>(colour)),
                                printable(text))
                  : printable(text);
}

std::string Terminal::diagnostic(std::string_view location, Colour colour,
                                 std::string_view severity, const std::string &message) const {
  return fmt::format("{}{} {}\n",
                     location.empty() ? "" : paint(Colour::Bold, fmt::format("{}: ", location)),
                     paint(colour, severity), message);
}

std::string Terminal::error(std::string_view message, std::string_view location) const {
  return diagnostic(location, Colour::Red, "error:", paint(Colour::Bold, message));
}

std::string Terminal::warning(std::string_view message, std::string_view location) const {
  return diagnostic(location, Colour::Magenta, "warning:", paint(Colour::Bold, message));
}

std::string Terminal::ok(std::string_view message, std::string_view location) const {
  return diagnostic(location, Colour::Green, "ok:", printable(message));
}

std::string Terminal::note(std::string_view message, std::string_view location) const {
  return diagnostic(location, Colour::Cyan, "note:", printable(message));
}

} // namespace culprit
