#include "server/http/routes.h"

namespace culprit {

std::span<const Route> routes() {
  constexpr size_t mebibyte = size_t{1} << 20;
  // clang-format off
  static const std::vector<Route> table = {
      {"POST", "/api/v1/builds", post_build, "Submit a finished build with its logs", "Receipt", {}, Access::Token, "NewBuild", 128 * mebibyte},
      {"GET", "/api/v1/builds/{builder}/{number}", get_build, "A build, with its failures and their verdicts", "BuildDetail", {"failures"}},
      {"GET", "/api/v1/builds/{builder}/{number}/failures", list_failures_of_build, "A build's failures in brief, in the order of its logs", "ListedFailure[]", {"step", "incident", "q", "cursor", "limit"}},
      {"GET", "/api/v1/builds/{builder}/{number}/steps/{step}/log", get_log, "A range of bytes of a step's log, as text", "text/plain", {"offset", "limit"}, Access::Public, "", 0, true},
      {"GET", "/api/v1/builds/{builder}/{number}/steps/{step}/log/lines", list_log_lines, "A range of lines of a step's log", "LogLines", {"cursor", "limit"}},
      {"GET", "/api/v1/builds/{builder}/{number}/steps/{step}/log/matches", list_log_matches, "The lines of a step's log that contain a text", "LogMatch[]", {"q", "cursor", "limit"}, Access::Public, "", 0, true},
      {"GET", "/api/v1/builders", list_builder_page, "The builders, by name", "Builder[]", {"q", "tag", "recent", "cursor", "limit"}},
      {"GET", "/api/v1/builders/{name}", get_builder, "A builder, with its health, newest builds and incidents", "BuilderDetail"},
      {"GET", "/api/v1/builders/{name}/builds", list_builds_of_builder, "A builder's builds, highest number first", "Build[]", {"cursor", "limit"}},
      {"GET", "/api/v1/builders/{name}/history", get_builder_history, "A builder's results and lag over time", "BuilderHistory", {"days"}},
      {"GET", "/api/v1/builders/{name}/feed", get_builder_feed, "A builder's incidents, as an Atom feed", "application/atom+xml"},
      {"GET", "/api/v1/incidents", list_incident_page, "The incidents, newest first", "Incident[]", {"state", "cause", "builder", "area", "since", "muted", "q", "recent", "cursor", "limit"}},
      {"GET", "/api/v1/incidents/{id}", get_incident, "An incident, with its failures, builds, timeline, decisions, bisection and comment", "IncidentDetail", {"failures"}},
      {"GET", "/api/v1/incidents/{id}/failures", list_failures_of_incident, "All of an incident's failures in brief", "ListedFailure[]", {"q", "cursor", "limit"}},
      {"GET", "/api/v1/incidents/{id}/grid", get_grid, "The commits around an incident's range, by the builders that narrowed it", "Grid", {"limit"}},
      {"POST", "/api/v1/incidents/{id}/decisions", post_decision, "Confirm or reject a suspect, mark a flake, or mute", "Decision", {}, Access::Token, "NewDecision", mebibyte},
      {"POST", "/api/v1/incidents/{id}/bisection", post_bisection, "Start a bisection on the runner that the config gives the incident", "Bisection", {}, Access::Token, "", mebibyte},
      {"DELETE", "/api/v1/incidents/{id}/bisection", delete_bisection, "Stop the bisection, and cancel its probes", "Bisection", {}, Access::Token},
      {"GET", "/api/v1/flakes", list_flake_page, "The flaky failures and how often they recur", "Flake[]", {"state", "builder", "area", "since", "q", "days", "cursor", "limit"}},
      {"GET", "/api/v1/comments", list_comment_page, "Every recorded comment, newest first", "Comment[]", {"state", "delivery", "pr", "cursor", "limit"}},
      {"GET", "/api/v1/replies", list_reply_page, "The replies that retract a comment or clear a pull request, newest first", "Reply[]", {"cursor", "limit"}},
      {"GET", "/api/v1/bot", get_bot, "Whether comments are being posted, and what stands in their way", "Bot"},
      {"POST", "/api/v1/bot/pause", pause_bot, "Stop writing to GitHub, restarts included", "Bot", {}, Access::Token, "NewPause", mebibyte},
      {"POST", "/api/v1/bot/resume", resume_bot, "End the pause", "Bot", {}, Access::Token, "", mebibyte},
      {"POST", "/api/v1/bot/retry", retry_bot, "Try again at once what GitHub refused", "Bot", {}, Access::Token, "", mebibyte},
      {"GET", "/api/v1/commits/{sha}", get_commit, "A commit's standing on every builder, its incidents and its areas", "CommitDetail"},
      {"GET", "/api/v1/pulls/{number}", get_pull, "The same for a merged pull request; the files and areas of an open one", "PullDetail"},
      {"GET", "/api/v1/areas", list_areas, "The areas and their rules", "Area[]", {"cursor", "limit"}},
      {"GET", "/api/v1/areas/{name}", get_area, "An area, with its incidents, its pull requests and a history per function", "AreaDetail", {"function"}},
      {"GET", "/api/v1/areas/{name}/feed", get_area_feed, "An area's incidents and pull requests, as an Atom feed", "application/atom+xml"},
      {"POST", "/api/v1/triage", post_triage, "Triage a log against a range, and store nothing", "Triage", {}, Access::Public, "NewTriage", 32 * mebibyte, true},
      {"POST", "/api/v1/parse", post_parse, "Read a log or a bot's comment, find its build and incidents, and store nothing", "ParsedLog", {}, Access::Public, "NewLog", 32 * mebibyte, true},
      {"GET", "/api/v1/search", get_search, "Find a hash, a pull request, a build's URL, a test or an error", "Search", {"q"}},
      {"GET", "/api/v1/events", get_events, "New builds, timeline entries and changes of status, as server-sent events", event_stream, {"after"}},
      {"GET", "/api/v1/status", get_status, "What is pending, and the state of the Buildbot, the repository and the bot", "Status"},
      {"GET", "/api/v1/openapi.json", get_openapi, "This description", "Description"},
      {"GET", "/healthz", get_health, "Whether the daemon answers", "text/plain"},
      {"GET", "/readyz", get_readiness, "Whether it has its history and can triage; 503 if not", "text/plain"},
      {"GET", "/metrics", get_metrics, "Metrics, in Prometheus's text format", "text/plain"},
      {"GET", "/", get_page},
      {"GET", "/incidents", get_page},
      {"GET", "/incidents/{id}", get_page},
      {"GET", "/commits/{sha}", get_page},
      {"GET", "/pulls/{number}", get_page},
      {"GET", "/areas", get_page},
      {"GET", "/areas/{name}", get_page},
      {"GET", "/builders", get_page},
      {"GET", "/builders/{name}", get_page},
      {"GET", "/builds/{builder}/{number}", get_page},
      {"GET", "/builds/{builder}/{number}/log", get_page},
      {"GET", "/flakes", get_page},
      {"GET", "/comments", get_page},
      {"GET", "/search", get_page},
      {"GET", "/triage", get_page},
      {"GET", "/app.js", get_script},
      {"GET", "/app.css", get_styles},
      {"GET", "/favicon.ico", get_icon},
  };
  // clang-format on
  return table;
}

} // namespace culprit
