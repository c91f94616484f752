#include "server/github/base64.h"

#include "storage/records/text.h"

#include <openssl/evp.h>

namespace culprit::github {
namespace {

/// Runs one of OpenSSL's two block functions. Nothing if it refuses the input.
std::optional<std::string> convert(int (*function)(unsigned char *, const unsigned char *, int),
                                   std::string_view input, size_t room) {
  std::string output(room, '\0');
  const int size = function(reinterpret_cast<unsigned char *>(output.data()),
                            reinterpret_cast<const unsigned char *>(input.data()),
                            static_cast<int>(input.size()));
  if (size < 0)
    return std::nullopt;
  output.resize(size);
  return output;
}

} // namespace

std::string encode_base64url(std::string_view bytes) {
  std::string text = convert(EVP_EncodeBlock, bytes, bytes.size() * 2 + 4).value();
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  const std::string dense = without_spaces(text);
  std::optional<std::string> bytes = convert(EVP_DecodeBlock, dense, dense.size());
  if (bytes && dense.ends_with('=')) // OpenSSL turns the padding into zeros.
    bytes->resize(bytes->size() - std::min<size_t>(bytes->size(), dense.ends_with("==") ? 2 : 1));
  return bytes;
}

} // namespace culprit::github
