// The daemon's metrics. Each is read when it is asked for, so none can drift from the API's
// figures.
#include "server/github/bot.h"
#include "server/http/routes.h"
#include "server/upkeep/clone.h"
#include "storage/posts.h"
#include "storage/records/comment.h"
#include "storage/vitals.h"

#include <prometheus/text_serializer.h>

namespace culprit {
namespace {

using prometheus::MetricType;

const Time process_start = std::time(nullptr);

/// Since the start, for what has not happened yet.
Time age_of(std::optional<Time> time) {
  return std::max<Time>(0, std::time(nullptr) - time.value_or(process_start));
}

class Metrics {
public:
  void gauge(const char *name, const char *help, std::int64_t value) {
    add(name, help, MetricType::Gauge).emplace_back().gauge.value = static_cast<double>(value);
  }

  void counter(const char *name, const char *help, std::int64_t value) {
    add(name, help, MetricType::Counter).emplace_back().counter.value = static_cast<double>(value);
  }

  /// One series for each value of `E`, so that none comes and goes.
  template <NamedEnum E>
  void gauges(const char *name, const char *help, const char *label,
              std::map<std::string, std::int64_t> counts) {
    auto &series = add(name, help, MetricType::Gauge);
    for (const std::string_view value : names(E{}))
      series.push_back({.label = {{label, std::string(value)}},
                        .gauge = {static_cast<double>(counts[std::string(value)])}});
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

private:
  std::vector<prometheus::ClientMetric> &add(const char *name, const char *help, MetricType type) {
    families_.push_back({std::string("culprit_") + name, help, type});
    return families_.back().metric;
  }

  std::vector<prometheus::MetricFamily> families_;
};

void add_sources(Metrics &metrics, const Service &service, const Vitals &vitals) {
  Time lag = vitals.oldest_unread ? age_of(vitals.oldest_unread) : 0;
  if (service.poller) {
    const Poller::Status poller = service.poller->status();
    lag = std::max(lag, age_of(poller.last_poll));
    metrics.gauge("poll_age_seconds", "Time since the Buildbot was last read to the end.",
                  age_of(poller.last_poll));
    metrics.gauge("poll_failing", "Whether the last poll failed.", !poller.error.empty());
  }
  metrics.gauge("ingest_lag_seconds", "How long ago a build may have finished and be unread.", lag);
  if (service.clone) {
    const Clone::Status clone = service.clone->status();
    metrics.gauge("fetch_age_seconds", "Time since the clone was last fetched.",
                  age_of(clone.last_fetch));
    metrics.gauge("fetch_failing", "Whether the last fetch failed.", !clone.error.empty());
  }
}

void add_triage(Metrics &metrics, const Pipeline::Status &work, const Vitals &vitals) {
  metrics.counter("builds_total", "Builds stored.", vitals.builds);
  metrics.counter("failed_builds_total", "Failed builds stored.", vitals.failed_builds);
  metrics.gauge("pending_work", "Builds, verdicts and comments queued.", work.backlog.pending);
  metrics.gauge("waiting_builds", "Builds whose revision the repository lacks.",
                work.backlog.waiting);
  metrics.gauge("set_aside_work", "Builds and verdicts set aside after an error.",
                vitals.set_aside);
  metrics.gauge("requested_logs", "Logs still to be read from the Buildbot.", vitals.log_requests);
  metrics.gauge("triage_failing", "Whether an error holds up all triage.", !work.error.empty());
  metrics.gauges<Cause>("open_incidents", "Open incidents.", "cause", vitals.open_incidents);
  metrics.gauge("running_bisections", "Bisections under way.", vitals.running_bisections);
}

void add_comments(Metrics &metrics, const Service &service, const Vitals &vitals) {
  metrics.gauges<CommentState>("comments", "Comments recorded.", "state", vitals.comments);
  if (!service.bot)
    return;
  const github::Bot::Status bot = service.bot->status();
  metrics.gauge("unsent_posts", "Comments and replies to be created or edited on GitHub.",
                service.store.read(count_unsent_posts));
  metrics.gauge("github_failing", "Whether GitHub cannot be used at present.", !bot.error.empty());
  if (bot.channel.quota)
    metrics.gauge("github_requests_left", "What is left of the hour's quota.",
                  bot.channel.quota->remaining);
}

void add_disk(Metrics &metrics, const Vitals &vitals) {
  metrics.gauge("database_bytes", "The size of the database.", vitals.database_bytes);
  metrics.gauge("database_free_bytes", "The part of it that will be used again.",
                vitals.free_bytes);
  metrics.gauge("log_bytes", "What the stored logs take, compressed.", vitals.log_bytes);
  metrics.counter("expired_logs_total", "Logs dropped for age or size.", vitals.expired_logs);
}

} // namespace

Response get_metrics(const Call &call) {
  const Service &service = call.service;
  const Vitals vitals = service.store.read(load_vitals);
  Metrics metrics;
  metrics.gauge("start_time_seconds", "When the daemon started.", process_start);
  add_sources(metrics, service, vitals);
  add_triage(metrics, service.pipeline.status(), vitals);
  add_comments(metrics, service, vitals);
  add_disk(metrics, vitals);
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics.text()};
}

} // namespace culprit
