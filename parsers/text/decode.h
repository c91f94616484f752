// decode.h - Bytes to UTF-8, by ICU.
//
// Text is UTF-8 unless a byte-order mark says otherwise, as PowerShell's UTF-16 does.
#pragma once
#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace culprit {

/// A whole file as valid UTF-8 without its byte-order mark. Invalid bytes become U+FFFD.
std::string decode_text(std::string_view bytes);

/// `text` with invalid bytes replaced by U+FFFD.
std::string valid_utf8(std::string_view text);

/// Decodes a stream. UTF-8 passes through uncopied and unchecked, since little of a log is kept.
class TextDecoder {
public:
  /// The text that `bytes` completes, valid until the next call.
  std::string_view decode(std::string_view bytes, bool last);

private:
  struct Close {
    void operator()(UConverter *converter) const;
  };

  std::string_view convert(std::string_view bytes, bool last);

  bool started_ = false;
  std::string head_, text_;
  std::unique_ptr<UConverter, Close> converter_;
  std::u16string units_;
};

} // namespace culprit
