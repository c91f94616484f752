#include "server/http/atom.h"

#include "parsers/text/decode.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// XML has no way to write most control characters, U+FFFE or U+FFFF.
std::string escape(std::string_view raw) {
  const std::string text = valid_utf8(raw);
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    if (parsing::starts_with_any(std::string_view(text).substr(at), {"\uFFFE", "\uFFFF"})) {
      out += "\uFFFD";
      at += 2;
    } else if (c == '<' || c == '>' || c == '&' || c == '"') {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += c < ' ' && c != '\n' ? ' ' : text[at];
    }
  }
  return out;
}

std::string element(std::string_view name, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", name, escape(text));
}

std::string link(std::string_view relation, std::string_view address) {
  return address.empty()
             ? ""
             : fmt::format("<link rel=\"{}\" href=\"{}\"/>\n", relation, escape(address));
}

std::string author(std::string_view name) {
  return name.empty() ? "" : fmt::format("<author><name>{}</name></author>\n", escape(name));
}

} // namespace

std::string write_atom(Feed feed) {
  std::ranges::stable_sort(feed.entries, std::greater(), &FeedEntry::updated);
  std::string xml = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
                    "<feed xmlns=\"http://www.w3.org/2005/Atom\">\n";
  xml += element("id", feed.id) + element("title", feed.title) + link("self", feed.self) +
         element("updated", iso_time(feed.entries.empty() ? 0 : feed.entries.front().updated)) +
         author("culprit");
  for (const FeedEntry &entry : feed.entries)
    xml += "<entry>\n" + element("id", entry.id) + element("title", entry.title) +
           link("alternate", entry.link) + element("updated", iso_time(entry.updated)) +
           author(entry.author) + element("content", entry.text) + "</entry>\n";
  return xml + "</feed>\n";
}

} // namespace culprit
