#include "server/http/encoding.h"

#include "server/http/digest.h"
#include "storage/records/text.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <span>

namespace culprit {
namespace {

std::string tag_of(const std::string &body) {
  const Digest digest = sha256(body);
  return fmt::format("\"{:02x}\"", fmt::join(std::span(digest).first(12), ""));
}

bool is_listed(std::string_view tag, std::string_view if_none_match) {
  return std::ranges::any_of(split(if_none_match, ","), [&](std::string_view known) {
    known = trim(known);
    parsing::consume(known, "W/");
    return known == tag || known == "*";
  });
}

bool takes_gzip(std::string_view accept_encoding) {
  const std::string codings = lowercase(without_spaces(accept_encoding));
  bool by_wildcard = false;
  for (const std::string_view coding : split(codings, ",")) {
    const std::vector<std::string_view> parts = split(coding, ";q=");
    const bool wanted = parts.size() < 2 || parts[1].find_first_not_of("0.") != std::string::npos;
    if (parts[0] == "gzip")
      return wanted;
    by_wildcard = by_wildcard || (parts[0] == "*" && wanted);
  }
  return by_wildcard;
}

std::string gzip(const std::string &text, int level) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor *)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor)
    throw std::bad_alloc();
  const size_t room = libdeflate_gzip_compress_bound(compressor.get(), text.size());
  // Only what is written takes up memory.
  const auto packed = std::make_unique_for_overwrite<char[]>(room); // NOLINT(*-avoid-c-arrays)
  return {packed.get(),
          libdeflate_gzip_compress(compressor.get(), text.data(), text.size(), packed.get(), room)};
}

} // namespace

Response encode_for(const Request &request, Response response) {
  constexpr size_t smallest_packed = 1024;
  if (response.more)
    return response;
  response.headers["Vary"] = "Accept-Encoding";
  if (response.status == 200 && (request.method == "GET" || request.method == "HEAD")) {
    const std::string tag = tag_of(response.body);
    response.headers["ETag"] = "W/" + tag; // Weak, since it holds for both encodings.
    if (is_listed(tag, request.if_none_match))
      return {.status = 304, .headers = std::move(response.headers)};
  }
  if (response.body.size() >= smallest_packed && takes_gzip(request.accept_encoding)) {
    // The API's replies are made anew all the time, while a browser keeps the page's files.
    const int level = request.target.starts_with("/api/") ? 1 : 6;
    response.body = gzip(response.body, level);
    response.headers["Content-Encoding"] = "gzip";
  }
  return response;
}

} // namespace culprit
