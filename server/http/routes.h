// routes.h - The whole API in one table, from which both dispatch and openapi.json are made.
#pragma once
#include "server/http/call.h"

#include <span>

namespace culprit {

enum class Access { Public, Token };

struct Route {
  std::string_view method, path; ///< A path's "{name}" segments are parameters.
  Response (*handler)(const Call &);
  std::string_view summary; ///< Empty for the dashboard's files, which are not API.
  /// A schema of schemas.json, "Schema[]" for a page of them, or a media type.
  std::string_view reply;
  std::vector<std::string_view> query; ///< The query parameters that it takes.
  Access access = Access::Public;
  std::string_view request; ///< The schema of its body, if it reads one.
  size_t body_limit = 0;
  bool slow = false; ///< May take seconds, so it waits its turn apart from the others.
};

constexpr std::string_view event_stream = "text/event-stream";

std::span<const Route> routes();

// build_routes.cpp
Response post_build(const Call &call);
Response get_build(const Call &call);
Response list_builder_page(const Call &call);
Response get_builder(const Call &call);
Response list_builds_of_builder(const Call &call);
// log_routes.cpp
Response get_log(const Call &call);
Response list_log_lines(const Call &call);
Response list_log_matches(const Call &call);
// view_routes.cpp
Response get_grid(const Call &call);
Response list_failures_of_incident(const Call &call);
Response list_failures_of_build(const Call &call);
Response get_builder_history(const Call &call);
// search_routes.cpp
Response get_search(const Call &call);
Response post_parse(const Call &call);
// event_routes.cpp
Response get_events(const Call &call);
// incident_routes.cpp
Response list_incident_page(const Call &call);
Response get_incident(const Call &call);
Response list_flake_page(const Call &call);
Response list_comment_page(const Call &call);
// decision_routes.cpp
Response post_decision(const Call &call);
// bisection_routes.cpp
Response post_bisection(const Call &call);
Response delete_bisection(const Call &call);
nlohmann::json bisection_json(Db &db, const Call &call, const Incident &incident);
// commit_routes.cpp
Response get_commit(const Call &call);
Response get_pull(const Call &call);
// area_routes.cpp
Response list_areas(const Call &call);
Response get_area(const Call &call);
// feed_routes.cpp
Response get_area_feed(const Call &call);
Response get_builder_feed(const Call &call);
// bot_routes.cpp
Response get_bot(const Call &call);
Response pause_bot(const Call &call);
Response resume_bot(const Call &call);
Response retry_bot(const Call &call);
Response list_reply_page(const Call &call);
nlohmann::json bot_status(const Service &service);
// triage_routes.cpp
Response post_triage(const Call &call);
// service_routes.cpp
Response get_status(const Call &call);
Response get_health(const Call &call);
Response get_readiness(const Call &call);
// metrics.cpp
Response get_metrics(const Call &call);
// openapi.cpp
Response get_openapi(const Call &call);
// dashboard.cpp
Response get_page(const Call &call);
Response get_missing_page(const Call &call);
Response get_script(const Call &call);
Response get_styles(const Call &call);
Response get_icon(const Call &call);

} // namespace culprit
