#include "server/github/credentials.h"

#include "server/github/base64.h"
#include "storage/records/text.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <cstring>
#include <fstream>

namespace culprit::github {
namespace {

/// The error names the setting and not its value, which may be the secret itself by mistake.
std::string read_secret(const std::string &path, std::string_view setting, const char *variable) {
  if (path.empty()) {
    const char *value = std::getenv(variable);
    return std::string(trim(value ? value : ""));
  }
  constexpr std::streamsize largest = 1 << 16;
  std::string bytes(largest, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || file.read(bytes.data(), largest).bad())
    throw std::runtime_error(
        fmt::format("cannot read the file that '{}' names: {}", setting, std::strerror(errno)));
  bytes.resize(file.gcount());
  if (trim(bytes).empty())
    throw std::runtime_error(fmt::format("the file that '{}' names is empty", setting));
  return std::string(trim(bytes));
}

std::shared_ptr<EVP_PKEY> read_key(const std::string &pem) {
  if (pem.empty())
    throw std::runtime_error("a GitHub App needs its private key, in the file that "
                             "'private_key_file' names or in CULPRIT_GITHUB_APP_KEY");
  const std::unique_ptr<BIO, int (*)(BIO *)> input(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const auto no_passphrase = [](char *, int, int, void *) { return -1; };
  std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(input.get(), nullptr, no_passphrase, nullptr), EVP_PKEY_free);
  if (!key || EVP_PKEY_is_a(key.get(), "RSA") == 0)
    throw std::runtime_error("the GitHub App's key must be an RSA private key in PEM form, without "
                             "a passphrase, as GitHub hands it out");
  return key;
}

} // namespace

Credentials::Credentials(const GitHubConfig &config) : app_id_(config.app_id) {
  if (app_id_ != 0) {
    key_ = read_key(
        read_secret(config.private_key_file, "private_key_file", "CULPRIT_GITHUB_APP_KEY"));
    return;
  }
  token_ = read_secret(config.token_file, "token_file", "CULPRIT_GITHUB_TOKEN");
  if (std::ranges::any_of(token_, [](unsigned char c) { return c <= ' ' || c > '~'; }))
    throw std::runtime_error("the GitHub token must be one word, with nothing else around it");
}

std::string Credentials::jwt(Time now) const {
  // GitHub allows ten minutes. A minute on each side allows for clocks that differ.
  const std::string claims = encode_base64url(R"({"alg":"RS256","typ":"JWT"})") + "." +
                             encode_base64url(fmt::format(R"({{"iat":{},"exp":{},"iss":{}}})",
                                                          now - 60, now + 540, app_id_));
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX *)> context(EVP_MD_CTX_new(),
                                                                    EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key_.get()), '\0');
  size_t size = signature.size();
  if (!context ||
      EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char *>(signature.data()), &size,
                     reinterpret_cast<const unsigned char *>(claims.data()), claims.size()) != 1)
    throw std::runtime_error("OpenSSL cannot sign with the GitHub App's key");
  return claims + "." + encode_base64url(signature.substr(0, size));
}

} // namespace culprit::github
