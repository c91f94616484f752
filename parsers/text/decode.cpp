#include "parsers/text/decode.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <stdexcept>

namespace culprit {
namespace {
constexpr size_t longest_mark = 5;

void check(UErrorCode status) {
  if (U_FAILURE(status))
    throw std::runtime_error(std::string("cannot decode text: ") + u_errorName(status));
}
} // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
}

std::string decode_text(std::string_view bytes) {
  return valid_utf8(TextDecoder().decode(bytes, true));
}

void TextDecoder::Close::operator()(UConverter *converter) const { ucnv_close(converter); }

std::string_view TextDecoder::decode(std::string_view bytes, bool last) {
  if (!started_) {
    head_ += bytes;
    if (head_.size() < longest_mark && !last)
      return {};
    started_ = true;
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char *encoding = ucnv_detectUnicodeSignature(
        head_.data(), static_cast<int32_t>(std::min(head_.size(), longest_mark)), &mark, &status);
    if (encoding && std::string_view(encoding) != "UTF-8")
      converter_.reset(ucnv_open(encoding, &status));
    check(status);
    bytes = std::string_view(head_).substr(mark);
  }
  return converter_ ? convert(bytes, last) : bytes;
}

std::string_view TextDecoder::convert(std::string_view bytes, bool last) {
  // No Unicode encoding makes more than two units of a byte; the rest is for a held character.
  units_.resize(2 * bytes.size() + 8);
  char16_t *end = units_.data();
  const char *next = bytes.empty() ? "" : bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &end, end + units_.size(), &next, next + bytes.size(), nullptr,
                 static_cast<UBool>(last), &status);
  check(status);
  text_.clear();
  return icu::UnicodeString(false, units_.data(), static_cast<int32_t>(end - units_.data()))
      .toUTF8String(text_);
}

} // namespace culprit
