// The library reads a string at 100 MB/s and holds it three times over, and a body is mostly one
// log. So the string values are decoded here, and the library parses an outline that has their
// numbers in their place. It still finds and words every fault of syntax.
#include "storage/records/untrusted_json.h"

#include "storage/records/json.h"
#include "storage/records/json_string.h"

#include <fmt/core.h>

namespace culprit {
namespace {

class Outline {
public:
  Outline(std::string_view text, const JsonOptions &options)
      : text_(text), rest_(text), options_(options) {
    constexpr size_t deepest = 64;
    std::string open; // The brackets that are not closed yet.
    bool before_name = false;
    for (size_t values = 0; !rest_.empty();) {
      const char c = rest_.front();
      copy(1);
      if (c == '"' && before_name)
        copy(json_string_length(rest_) + 1);
      else if (c == '"')
        cut_string();
      else if (c == '[' || c == '{')
        open += c;
      else if ((c == ']' || c == '}') && !open.empty())
        open.pop_back();
      else if (c == '\0')
        throw JsonError("it holds a NUL byte");
      const bool before_item = c == ',' || c == '[' || c == '{';
      if (static_cast<unsigned char>(c) > ' ')
        before_name = before_item && open.ends_with('{');
      if (open.size() > deepest)
        throw JsonError(fmt::format("it nests more than {} levels deep", deepest));
      if (before_item && ++values > options.most_values)
        throw JsonError(fmt::format("it holds more than {} values", options.most_values));
    }
  }

  Json parse() {
    try {
      Json value = Json::parse(outline_);
      fill(value);
      return value;
    } catch (const Json::parse_error &error) {
      throw JsonError(place_of(error.byte) + cause_in(error.what(), ": "));
    } catch (const Json::exception &error) {
      throw JsonError(cause_in(error.what(), "] "));
    }
  }

private:
  /// From `outline` bytes into the outline on, it goes as the text does from `text` bytes on.
  struct Joint {
    size_t outline = 0, text = 0;
  };

  /// The library says "[its id] where: what is wrong; last read: perhaps a megabyte".
  static std::string cause_in(std::string_view message, std::string_view after) {
    message.remove_prefix(message.find(after) + after.size());
    return std::string(message.substr(0, std::min(message.find("; last read"), size_t{200})));
  }

  void copy(size_t bytes) {
    const size_t largest = options_.most_values * 32; // Names, numbers and spaces.
    const std::string_view piece = rest_.substr(0, bytes);
    if (outline_.size() + piece.size() > largest)
      throw JsonError(fmt::format("it holds more than {} bytes besides its strings", largest));
    outline_ += piece;
    rest_.remove_prefix(piece.size());
  }

  void cut_string() {
    constexpr size_t piece = size_t{1} << 20, longest_fault = 12; // A pair of surrogates.
    std::string_view inside = rest_.substr(0, json_string_length(rest_));
    outline_ += std::to_string(strings_.size());
    std::string &value = strings_.emplace_back();
    value.reserve(inside.size());
    bool valid = true;
    while (valid && !inside.empty()) {
      valid = decode_json_string(inside, piece, value);
      rest_.remove_prefix(inside.data() - rest_.data());
      if (options_.on_read && position() >= reported_ + piece) {
        options_.on_read(text_.substr(reported_, position() - reported_));
        reported_ = position();
      }
    }
    joints_.push_back({outline_.size(), position()});
    copy(valid ? 1 : longest_fault);
    if (!valid)
      rest_ = {};
  }

  void fill(Json &value) {
    if (auto *number = value.get_ptr<std::string *>())
      *number = std::move(strings_[std::stoul(*number)]);
    else if (value.is_structured())
      for (Json &item : value)
        fill(item);
  }

  size_t position() const { return text_.size() - rest_.size(); }

  size_t position_of(size_t in_outline) const {
    const Joint &joint =
        *std::prev(std::ranges::upper_bound(joints_, in_outline, {}, &Joint::outline));
    return joint.text + (in_outline - joint.outline);
  }

  std::string place_of(size_t bytes_read) const {
    const std::string_view read = std::string_view(outline_).substr(0, bytes_read);
    return fmt::format("parse error at line {}, column {}: ", std::ranges::count(read, '\n') + 1,
                       position_of(bytes_read) - position_of(read.rfind('\n') + 1));
  }

  std::string_view text_, rest_;
  const JsonOptions &options_;
  size_t reported_ = 0;
  std::string outline_;
  std::vector<std::string> strings_;
  std::vector<Joint> joints_ = {Joint()};
};

} // namespace

Json parse_untrusted(std::string_view text, const JsonOptions &options) {
  return Outline(text, options).parse();
}

} // namespace culprit
