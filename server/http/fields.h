// fields.h - Reads the fields of a request's JSON object, with errors that name the field.
#pragma once
#include "server/http/call.h"

namespace culprit {

class Fields {
public:
  /// `prefix` comes before field names in errors, as in "steps[2].".
  Fields(const nlohmann::json &object, std::string prefix = "");

  /// Empty if the field is absent or null.
  std::string_view text(const char *name, size_t longest) const;
  std::string_view required_text(const char *name, size_t longest) const;
  std::optional<std::int64_t> number(const char *name, std::int64_t most) const;
  std::int64_t required_number(const char *name, std::int64_t most) const;
  /// An empty list or object if the field is absent or null.
  const nlohmann::json &list(const char *name, size_t longest) const;
  const nlohmann::json &object(const char *name) const;

  /// Other fields are ignored, but not "step" for "steps" or "finishedAt" for "finished_at": a
  /// build that was stored without them could not be sent again.
  void refuse_misspellings(std::initializer_list<const char *> known) const;

  /// Throws "'NAME' must be `what`".
  [[noreturn]] void reject(const char *name, const std::string &what) const;

private:
  const nlohmann::json *find(const char *name) const;

  const nlohmann::json &object_;
  std::string prefix_;
};

} // namespace culprit
