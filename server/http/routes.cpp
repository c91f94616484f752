#include "server/http/routes.h"

namespace culprit {

std::span<const Route> routes() {
  constexpr size_t mebibyte = size_t{1} << 20;
  // clang-format off
  static const std::vector<Route> table = {
      {"POST", "/api/v1/builds", post_build, "Submit a finished build with its logs", {}, Access::Token, 256 * mebibyte},
      {"GET", "/api/v1/builds/{builder}/{number}", get_build, "A build, with its failures and their verdicts"},
      {"GET", "/api/v1/builds/{builder}/{number}/steps/{step}/log", get_log, "A range of bytes of a step's log, as text", {"offset", "limit"}},
      {"GET", "/api/v1/builders", list_builder_page, "The builders, by name", {"cursor", "limit"}},
      {"GET", "/api/v1/builders/{name}", get_builder, "A builder, with its health, newest builds and incidents"},
      {"GET", "/api/v1/builders/{name}/feed", get_builder_feed, "A builder's incidents, as an Atom feed"},
      {"GET", "/api/v1/incidents", list_incident_page, "The incidents, newest first", {"state", "cause", "builder", "area", "cursor", "limit"}},
      {"GET", "/api/v1/incidents/{id}", get_incident, "An incident, with its failures, builds, timeline, decisions, bisection and comment"},
      {"POST", "/api/v1/incidents/{id}/decisions", post_decision, "Confirm or reject a suspect, mark a flake, or mute", {}, Access::Token, mebibyte},
      {"POST", "/api/v1/incidents/{id}/bisection", post_bisection, "Start a bisection on the runner that the config gives the incident", {}, Access::Token, mebibyte},
      {"DELETE", "/api/v1/incidents/{id}/bisection", delete_bisection, "Stop the bisection, and cancel its probes", {}, Access::Token},
      {"GET", "/api/v1/flakes", list_flake_page, "The flaky failures and how often they recur", {"builder", "cursor", "limit"}},
      {"GET", "/api/v1/comments", list_comment_page, "Every recorded comment, newest first", {"cursor", "limit"}},
      {"GET", "/api/v1/replies", list_reply_page, "The replies that retract a comment or clear a pull request, newest first", {"cursor", "limit"}},
      {"GET", "/api/v1/bot", get_bot, "Whether comments are being posted, and what stands in their way"},
      {"POST", "/api/v1/bot/pause", pause_bot, "Stop writing to GitHub, restarts included", {}, Access::Token, mebibyte},
      {"POST", "/api/v1/bot/resume", resume_bot, "End the pause", {}, Access::Token, mebibyte},
      {"POST", "/api/v1/bot/retry", retry_bot, "Try again at once what GitHub refused", {}, Access::Token, mebibyte},
      {"GET", "/api/v1/commits/{sha}", get_commit, "A commit's standing on every builder, its incidents and its areas"},
      {"GET", "/api/v1/pulls/{number}", get_pull, "The same for a merged pull request; the files and areas of an open one"},
      {"GET", "/api/v1/areas", list_areas, "The areas and their rules", {"cursor", "limit"}},
      {"GET", "/api/v1/areas/{name}", get_area, "An area, with its incidents, its pull requests and a history per function", {"function"}},
      {"GET", "/api/v1/areas/{name}/feed", get_area_feed, "An area's incidents and pull requests, as an Atom feed"},
      {"POST", "/api/v1/triage", post_triage, "Triage a log against a range, and store nothing", {}, Access::Public, 32 * mebibyte, true},
      {"GET", "/api/v1/status", get_status, "What is pending, and the state of the Buildbot, the repository and the bot"},
      {"GET", "/api/v1/openapi.json", get_openapi, "This description"},
      {"GET", "/", get_page},
      {"GET", "/incidents", get_page},
      {"GET", "/incidents/{id}", get_page},
      {"GET", "/app.js", get_script},
      {"GET", "/app.css", get_styles},
      {"GET", "/favicon.ico", get_icon},
  };
  // clang-format on
  return table;
}

} // namespace culprit
