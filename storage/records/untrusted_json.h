// untrusted_json.h - Parses JSON that came over the network.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <stdexcept>
#include <string_view>

namespace culprit {

struct JsonError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct JsonOptions {
  size_t most_values = 500'000;
  /// Is given large pieces of the text that will not be read again.
  std::function<void(std::string_view)> on_read;
};

/// Refuses what the library would accept at a cost: nesting deep enough to overflow the stack in a
/// later copy, so many values that they fill the memory, and input that goes on after a NUL.
nlohmann::json parse_untrusted(std::string_view text, const JsonOptions &options = {});

} // namespace culprit
