// digest.h - SHA-256.
#pragma once
#include <openssl/sha.h>

#include <array>
#include <string_view>

namespace culprit {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

inline Digest sha256(std::string_view text) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char *>(text.data()), text.size(), digest.data());
  return digest;
}

} // namespace culprit
