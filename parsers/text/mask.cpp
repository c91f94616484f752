#include "parsers/text/mask.h"

#include "parsers/text/decode.h"

namespace culprit::parsing {
namespace {
constexpr size_t masked_bytes = 300;

bool is_path_char(char c) { return is_word(c) || contains("/\\.-+~@:", {&c, 1}); }
bool is_hex(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }

/// Calls `rewrite` on each run of characters that could be a path, and copies the rest.
template <class Rewrite> std::string rewrite_tokens(Text text, Rewrite rewrite) {
  std::string out;
  while (!text.empty()) {
    out += consume_while(text, [](char c) { return !is_path_char(c); });
    out += rewrite(consume_while(text, is_path_char));
  }
  return out;
}

std::string mask_token(Text token) {
  token = base_name(token);
  const bool colon = consume_suffix(token, ":");
  // A position is ":12" or ":12:5", by the tool's version.
  while (contains(token, ":") && leading_number(last_part(token, ":")))
    token = token.substr(0, token.rfind(':'));
  consume_suffix(token, ".exe");
  std::string out;
  const bool gcc_temporary = token.starts_with("cc") && token.find('.') == 8;
  if (gcc_temporary || (starts_with_any(token, {"lit-tmp-", "tmp"}) && token.size() > 8))
    token = "#";
  while (!token.empty()) {
    out += consume_while(token, [](char c) { return !is_word(c); });
    const Text word = consume_while(token, is_word);
    const bool hash = word.size() >= 6 && std::ranges::all_of(word, is_hex);
    out += hash || (!word.empty() && is_digit(word.front())) ? "#" : word;
  }
  return colon ? out + ':' : out;
}

bool starts_subproject(Text folder, Text next) {
  return is_any(folder, {"bolt", "clang", "clang-tools-extra", "compiler-rt", "flang", "flang-rt",
                         "libc", "libclc", "libcxx", "libcxxabi", "libunwind", "lld", "lldb",
                         "llvm", "mlir", "offload", "openmp", "polly"}) &&
         is_any(next,
                {"benchmarks", "bindings", "clang-tidy", "clangd",  "cmake",     "COFF",  "Common",
                 "docs",       "ELF",      "examples",   "include", "lib",       "MachO", "runtime",
                 "source",     "src",      "test",       "tools",   "unittests", "utils", "wasm"});
}
} // namespace

void replace_all(std::string &text, Text from, Text to) {
  if (!contains(text, from))
    return;
  std::string out;
  Text rest = text;
  for (size_t at = 0; (at = rest.find(from)) != npos; rest.remove_prefix(at + from.size()))
    (out += rest.substr(0, at)) += to;
  text = std::move(out += rest);
}

std::string squeeze(Text text) {
  std::string out;
  for (text = trim(text); !text.empty();) {
    out += consume_while(text, [](char c) { return !is_blank(c); });
    if (!consume_while(text, is_blank).empty())
      out += ' ';
  }
  return out;
}

std::string mask(Text text) {
  // Cut only after masking, or the length of a build root would decide what is kept.
  std::string out = rewrite_tokens(squeeze(text.substr(0, 16 * masked_bytes)), mask_token);
  for (const Text quote : {"‘", "’", "`", "\""})
    replace_all(out, quote, "'");
  replace_all(out, "#.#", "#");
  return shorten(out, masked_bytes);
}

std::vector<Text> path_parts(Text path) {
  std::vector<Text> parts;
  while (!path.empty()) {
    const Text part = consume_while(path, [](char c) { return c != '/' && c != '\\'; });
    path.remove_prefix(path.empty() ? 0 : 1);
    if (part == ".." && !parts.empty())
      parts.pop_back();
    else if (!is_any(part, {"", ".", ".."}))
      parts.push_back(part);
  }
  return parts;
}

std::string portable_path(Text path) {
  const std::vector<Text> parts = path_parts(path);
  if (parts.empty())
    return {};
  // From the end, so that the folders above the checkout never matter.
  for (size_t first = parts.size() - 1; first-- > 0;) {
    if (!starts_subproject(parts[first], parts[first + 1]))
      continue;
    std::string joined(parts[first]);
    while (++first < parts.size())
      (joined += '/') += parts[first];
    return joined;
  }
  return std::string(parts.back());
}

std::string shorten(Text text, size_t bytes) {
  if (text.size() <= bytes)
    return std::string(text);
  size_t end = bytes - 3;
  while (end > 0 && (text[end] & 0xC0) == 0x80)
    --end;
  return std::string(text.substr(0, end)) + "...";
}

std::string valid_name(Text text) { return shorten(valid_utf8(text), 1000); }

std::string brief(Text text) {
  const auto shorten_path = [](Text token) {
    return std::ranges::count_if(token, [](char c) { return c == '/' || c == '\\'; }) > 2 &&
                   !contains(token, "://")
               ? base_name(token)
               : token;
  };
  return shorten(rewrite_tokens(squeeze(text.substr(0, 4096)), shorten_path), 160);
}

std::string cite(Text text) { return '`' + shorten(brief(text), 90) + '`'; }

} // namespace culprit::parsing
