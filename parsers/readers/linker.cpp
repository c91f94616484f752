#include "parsers/readers/linker.h"

#include "parsers/readers/frames.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {
constexpr size_t symbols_kept = 20;

/// The names in "_ZN4llvm5proofE". Types are not needed, so this is no demangler.
std::string mangled_name(Text symbol) {
  symbol = after(symbol, "_Z");
  consume_while(symbol, is_upper);
  std::string name;
  while (const auto size = consume_number<size_t>(symbol)) {
    name += fmt::format("{}{}", name.empty() ? "" : "::", symbol.substr(0, *size));
    symbol.remove_prefix(std::min(*size, symbol.size()));
  }
  return name;
}

/// The same name for a symbol however a linker spells it.
std::string symbol_name(Text symbol) {
  const std::string name =
      starts_with_any(symbol, {"_Z", "__Z"}) ? mangled_name(symbol) : function_name(symbol);
  return name.empty() ? std::string(symbol) : name;
}

Text symbol_on(Lines lines, const Line &line) {
  static const Pattern quoted(
      R"re((?:undefined reference to(?: symbol)?|multiple definition of|duplicate symbol) (?:[`'"]|\xE2\x80\x98)(.+?)(?:'|"|\xE2\x80\x99|$))re"
      R"re(|^"(.+)", referenced from:|(?:unresolved external symbol|error LNK2005:) (?:"(.+?)"|(\S+)))re"
      R"re(|(?:error|ERROR): (?:[Uu]ndefined|duplicate) (?:\w+ )?symbol: \.?(.+))re");
  if (const auto found = line.has(clue::Link) ? quoted.search(line.text) : std::nullopt)
    for (const Text symbol : std::span(*found).subspan(1))
      if (!symbol.empty())
        return symbol;
  // Solaris prints a table, under a heading of two lines.
  const Lines heading = lines_before(lines, &line, 2);
  if (heading.size() == 2 && heading[0].has(clue::Link) &&
      heading[0].text.starts_with("Undefined ") && heading[0].text.ends_with("first referenced"))
    return before(before(line.text, " "), "\t");
  return {};
}

const Line *find_linker_error(Lines lines) {
  static const Pattern error(
      R"((?:^|[/\\ -])(?:ld(?:64)?(?:\.\w+)?|lld(?:-link)?|mold)(?:-\d+)?(?:\.exe)?: )"
      R"(|error LNK\d|relocation truncated|^Undefined symbols for)");
  return find_line(lines, clue::Link, [](const Line &line) {
    return error.found_in(line.text) &&
           !contains_any(line.text, {"arning:", "arning L", "note: ", "NOTE: ", "n function "});
  });
}

/// lld's ">>> referenced by a.h:35 (/src/a.h:35)".
Location first_reference(Lines lines) {
  for (const Line &line : lines) {
    Text place = after(line.text, "referenced by ");
    if (place.empty())
      continue;
    if (consume_suffix(place, ")") && parse_location(place).line)
      place = after(place, " (");
    const Location at = parse_location(place);
    return at.line && !line.cut ? at : Location();
  }
  return {};
}
} // namespace

std::optional<Failure> read_linker(Lines lines) {
  const Line *key = nullptr;
  std::vector<std::string> symbols;
  for (const Line &line : lines) {
    const Text symbol = symbol_on(lines, line);
    if (symbol.empty() || contains(line.text, "warning: "))
      continue;
    key = key ? key : &line;
    std::string name = symbol_name(symbol);
    if (std::ranges::find(symbols, name) == symbols.end())
      symbols.push_back(std::move(name));
    if (symbols.size() == symbols_kept)
      break;
  }
  key = key ? key : find_linker_error(lines);
  const bool names_cause = key != nullptr;
  key = key ? key : find_text(lines, clue::Link, {"linker command failed", "ld returned "});
  if (!key)
    return std::nullopt;

  Failure failure = failure_at(FailureKind::Link, lines, key, 1);
  locate(failure, first_reference(lines_from(lines, key)));
  if (symbols.empty()) {
    explain_by(failure, *key);
    static const Pattern library(
        R"((?:find(?: library)? -l|library not found(?::| for) (?:-l)?)([\w+.-]+))");
    if (const auto missing = library.search(key->text))
      failure.cause = fmt::format("no library: {}", (*missing)[1]);
    else if (!names_cause)
      failure.cause.clear();
    return failure;
  }
  const Text fault = contains_any(key->text, {"duplicate", "multiple definition", "LNK2005"})
                         ? "duplicate"
                         : "undefined";
  failure.summary = fmt::format("{} symbol {}", fault, cite(symbols.front()));
  if (symbols.size() > 1)
    failure.summary += fmt::format(" (and {} more)", symbols.size() - 1);
  // Linkers list symbols in different orders.
  failure.cause = fmt::format("{}: {}", fault, *std::ranges::min_element(symbols));
  failure.symbols = std::move(symbols);
  return failure;
}

} // namespace culprit::parsing
