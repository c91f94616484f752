#include "server/triage/markdown.h"

#include "server/triage/secrets.h"
#include "storage/records/text.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace culprit {
namespace {

constexpr std::string_view left_out = "(left out: it looks like a secret)";
constexpr size_t npos = std::string_view::npos;

size_t ticks_at(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of('`', at), text.size()) - at;
}

/// Where the run of backticks starts that closes the span which `text` opens.
size_t find_closing(std::string_view text) {
  const size_t opening = ticks_at(text, 0);
  for (size_t at = text.find('`', opening); at != npos;
       at = text.find('`', at + ticks_at(text, at)))
    if (ticks_at(text, at) == opening)
      return at;
  return npos;
}

bool is_piece_of(std::string_view secret, std::string_view text) {
  constexpr size_t shortest = 4;
  std::string_view piece = trim(text);
  parsing::consume_suffix(piece, "...");
  return piece.size() >= shortest && has(secret, piece);
}

/// A tool that refuses a password may print it without its name.
bool repeats_value(std::string_view secret, std::string_view text) {
  static const RE2 last_word(R"(([^\s=:"'\\]{8,})[=:"'\\,;]*$)", RE2::Latin1);
  static const RE2 in_address(R"(://(?:[^/\s:@]*:)?([^/\s@]{6,})@)", RE2::Latin1);
  std::string value;
  return (RE2::PartialMatch(secret, in_address, &value) ||
          RE2::PartialMatch(secret, last_word, &value)) &&
         has(text, value);
}

} // namespace

bool Quoter::screen(std::string_view text) {
  const size_t before = secrets_.size();
  for (const std::string_view line : split(text, "\n"))
    for (const std::string_view word : secret_words(line))
      secrets_.emplace_back(word);
  return secrets_.size() > before;
}

void Quoter::allow_reference(std::optional<int> pr) {
  if (pr)
    references_.push_back(fmt::format("#{}", *pr));
}

bool Quoter::is_secret(std::string_view text) const {
  return looks_secret(text) || std::ranges::any_of(secrets_, [&](const std::string &secret) {
           return is_piece_of(secret, text) || repeats_value(secret, text);
         });
}

std::string Quoter::code(std::string_view text) const {
  return is_secret(text) ? std::string(left_out) : code_span(text);
}

std::string Quoter::line(std::string_view text) const {
  constexpr size_t longest = 400;
  std::string shown = is_secret(text) ? std::string(left_out) : shorten(trim(text), longest);
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return shown;
}

std::string Quoter::word(std::string_view text) const {
  static const RE2 parts(R"((?s)([('"]*)(.*?)(["'.,:;?)]*))", RE2::Latin1);
  static const RE2 plain(R"(|[A-Za-z0-9][A-Za-z0-9.,'%+/=-]*)", RE2::Latin1);
  static const RE2 linked(R"((?i)www\.|gh-\d)", RE2::Latin1);
  std::string opening, core, closing;
  RE2::FullMatch(text, parts, &opening, &core, &closing);
  if (looks_secret(text) || std::ranges::any_of(secrets_, [&](const std::string &secret) {
        return repeats_value(secret, text);
      }))
    return std::string(left_out);
  if (contains(references_, core) ||
      (RE2::FullMatch(core, plain) && !RE2::PartialMatch(core, linked)))
    return std::string(text);
  return opening + code(core) + closing;
}

std::string Quoter::sentence(std::string_view text) const {
  constexpr size_t longest = 1200;
  std::string out;
  const auto add = [&](const std::string &piece) { // Two spans that touch would read as one.
    out += (out.ends_with('`') && piece.starts_with('`') ? " " : "") + piece;
  };
  for (text = trim(text); !text.empty();) {
    if (out.size() > longest)
      return out + "...";
    size_t end = std::max<size_t>(1, text.find_first_of("` \t\r\n"));
    if (trim(text.substr(0, 1)).empty()) {
      out += ' ';
    } else if (!text.starts_with('`')) {
      add(word(text.substr(0, end)));
    } else if (const size_t ticks = ticks_at(text, 0), close = find_closing(text); close != npos) {
      add(code(text.substr(ticks, close - ticks)));
      end = close + ticks;
    } else {
      end = ticks;
    }
    text.remove_prefix(std::min(end, text.size()));
  }
  return out;
}

std::string fence(std::string_view language, std::string_view lines) {
  const std::string ticks(std::max<size_t>(3, backtick_run(lines) + 1), '`');
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", ticks, language, trim(lines));
}

std::string fold(std::string_view summary, std::string_view blocks) {
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, blocks);
}

std::string bullets(const std::vector<std::string> &items, std::int64_t total, size_t bytes) {
  std::string text;
  for (const std::string &item : items) {
    if (text.size() + item.size() > bytes)
      break;
    text += "- " + item + "\n";
    --total;
  }
  return text + (total > 0 ? fmt::format("- and {} more\n\n", total) : "\n");
}

std::string link(std::string_view label, const std::string &url) {
  constexpr size_t longest = 1000;
  const bool plain = std::ranges::none_of(url, [](unsigned char c) {
    return c <= ' ' || c == '<' || c == '>' || c == '\\' || c == '`';
  });
  return url.starts_with("http") && url.size() <= longest && plain && !looks_secret(url)
             ? fmt::format("[{}](<{}>)", label, url)
             : std::string(label);
}

std::string marker(std::string_view key) { return fmt::format("<!-- culprit:{} -->\n", key); }

} // namespace culprit
