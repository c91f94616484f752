#include "server/github/pause.h"

#include "storage/records/text.h"
#include "storage/store.h"

namespace culprit::github {
namespace {
constexpr std::string_view setting = "posting paused"; // "SINCE REASON", or empty.
} // namespace

std::optional<Pause> load_pause(Db &db) {
  const std::string text = load_setting(db, setting).value_or("");
  const std::optional<Time> since = parsing::leading_number<Time>(text);
  return since ? std::optional(Pause{*since, std::string(parsing::after(text, " "))})
               : std::nullopt;
}

void save_pause(Db &db, const std::optional<Pause> &pause) {
  save_setting(db, setting, pause ? std::to_string(pause->since) + " " + pause->reason : "");
}

} // namespace culprit::github
