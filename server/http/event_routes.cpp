// The stream of server-sent events. Each client's stream asks the database what is new, so a
// client that reconnects misses nothing, and a slow one holds up nobody.
#include "server/http/routes.h"
#include "storage/commits.h"
#include "storage/news.h"
#include "storage/records/json.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace culprit {
namespace {

class EventStream {
public:
  EventStream(const Service &service, NewsCursor cursor) : service_(service), cursor_(cursor) {}

  std::string operator()() {
    constexpr int most = 500;
    constexpr int quiet_calls = 30; // Proxies drop a connection that stays silent.
    std::string text;
    Json tip;
    service_.store.read([&](Db &db) {
      for (const BuildNews &news : builds_after(db, cursor_.build, most)) {
        cursor_.build = news.id;
        text += event("build", {{"builder", news.builder},
                                {"number", news.number},
                                {"result", to_string(news.result)}});
      }
      for (const IncidentNews &news : events_after(db, cursor_.event, most)) {
        cursor_.event = news.id;
        Json data = news.event;
        data["incident"] = news.incident;
        text += event("incident", data);
      }
      if (const std::optional<Commit> newest = newest_commit(db))
        tip = newest->sha;
    });
    // Read last, so that what was just told is either triaged, or pending and told of again.
    const Backlog backlog = service_.pipeline.status().backlog;
    const Json status = {{"pending", backlog.pending}, {"waiting", backlog.waiting}, {"tip", tip}};
    if (std::string now = dump(status); now != status_) {
      status_ = std::move(now);
      text += event("status", status);
    }
    if (text.empty() && ++silence_ < quiet_calls)
      return text;
    silence_ = 0;
    return text.empty() ? ":\n\n" : text;
  }

private:
  std::string event(std::string_view name, const Json &data) const {
    return fmt::format("event: {}\nid: {}-{}\ndata: {}\n\n", name, cursor_.build, cursor_.event,
                       dump(data));
  }

  const Service &service_;
  NewsCursor cursor_;
  std::string status_;
  int silence_ = 0;
};

} // namespace

Response get_events(const Call &call) {
  static const RE2 form(R"((\d+)-(\d+))");
  const NewsCursor newest = call.service.store.read(newest_news);
  NewsCursor cursor = newest;
  if (const std::optional<std::string> id = call.text("after");
      id && !RE2::FullMatch(*id, form, &cursor.build, &cursor.event))
    throw HttpError(400, "'after' and Last-Event-ID must be the id of an earlier event");
  // An id from before the data folder was replaced may be ahead of this one.
  EventStream stream(call.service,
                     {std::min(cursor.build, newest.build), std::min(cursor.event, newest.event)});
  Response response{.content_type = "text/event-stream",
                    .body = "retry: 2000\n\n" + stream(),
                    .headers = {{"X-Accel-Buffering", "no"}}};
  response.more = std::move(stream);
  return response;
}

} // namespace culprit
