// The Atom feeds of areas and builders.
#include "server/config/url.h"
#include "server/http/atom.h"
#include "server/http/routes.h"
#include "server/pipeline/area_view.h"
#include "server/triage/track.h"
#include "storage/builds.h"
#include "storage/incident_lists.h"
#include "storage/incidents.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr int most_entries = 50; ///< Of each sort.

/// Without a public address, links are relative to the feed.
std::string address(const Call &call, std::string_view path) {
  return fmt::format("{}/{}", call.service.pipeline.options().comments.dashboard_url, path);
}

std::string entry_id(const Call &call, const std::string &path) {
  const std::string url = address(call, path);
  return url.starts_with('/') ? "urn:culprit:" + path : url;
}

FeedEntry incident_entry(const Call &call, const StoredIncident &stored) {
  const Incident &incident = stored.plain;
  const auto verdict = decode<Verdict>(stored.verdict);
  const auto failure = decode<Failure>(stored.failure);
  const std::string path = fmt::format("incidents/{}", incident.id);
  std::string text = fmt::format("{}\n{}\n", failure.summary, verdict.reason);
  if (verdict.cause == Cause::Regression)
    text += fmt::format("Caused by {}: {}\n", short_sha(verdict.suspects.front().commit),
                        verdict.suspects.front().title);
  Time updated = incident.last_seen;
  for (const auto &[what, commit] :
       {std::pair("Reverted", &incident.revert), {"Ended", &incident.fix}})
    if (*commit) {
      text += fmt::format("{} by {}.\n", what, cite(**commit));
      updated = std::max(updated, (*commit)->time);
    }
  const auto builders = decode<std::vector<std::string>>(stored.builders);
  return {.id = entry_id(call, path),
          .title = fmt::format("{} ({}, {})", subject_of(failure), to_string(verdict.cause),
                               to_string(incident.state)),
          .text = fmt::format("{}Builders: {}", text, fmt::join(builders, ", ")),
          .link = address(call, path),
          .updated = updated};
}

FeedEntry pull_entry(const Call &call, AreaView &view, const AreaChange &change) {
  std::vector<std::string> changed;
  for (const AreaTouch &touch : change.touches)
    add_once(changed, touch.function.empty() ? touch.path : touch.function);
  FeedEntry entry;
  int number = 0;
  if (const OpenPull *pull = std::get_if<OpenPull>(&change.source)) {
    number = pull->number;
    entry = {.title = fmt::format("Open: {} (#{})", pull->title, number),
             .link = pull->url,
             .author = pull->author,
             .updated = pull->updated_at};
  } else {
    const auto &commit = std::get<Commit>(change.source);
    const Commit *revert = view.fate(commit).revert;
    const std::string &repo_url = call.service.repo_url;
    number = commit.pr.value();
    entry = {.title = (revert ? "Reverted: " : "Merged: ") + commit.title,
             .link = repo_url.empty() ? "" : fmt::format("{}/pull/{}", repo_url, number),
             .author = commit.author,
             .updated = revert ? revert->time : commit.time};
  }
  entry.id = entry_id(call, fmt::format("pulls/{}", number));
  entry.text = fmt::format("Changes {}", fmt::join(changed, ", "));
  return entry;
}

Feed incident_feed(Db &db, const Call &call, std::string_view kind, IncidentFilter filter) {
  const std::string name = *call.text("name");
  const std::string path = fmt::format("api/v1/{}/{}/feed", kind, encode_segment(name));
  Feed feed{entry_id(call, path), "culprit: " + name, address(call, path)};
  filter.limit = most_entries;
  for (const Id id : list_incident_ids(db, filter))
    feed.entries.push_back(incident_entry(call, load_stored_incident(db, id).value()));
  return feed;
}

Response feed_response(Feed feed) {
  return {.content_type = "application/atom+xml; charset=utf-8",
          .body = write_atom(std::move(feed))};
}

} // namespace

Response get_area_feed(const Call &call) {
  const Area &area = find_area(call, *call.text("name"));
  return call.service.store.read([&](Db &db) {
    Feed feed = incident_feed(db, call, "areas", {.area = area.name});
    AreaView view(db, area.name);
    for (const AreaChange *change : view.newest_pulls(most_entries))
      if (FeedEntry entry = pull_entry(call, view, *change); // Two titles can cite one PR.
          std::ranges::find(feed.entries, entry.id, &FeedEntry::id) == feed.entries.end())
        feed.entries.push_back(std::move(entry));
    return feed_response(std::move(feed));
  });
}

Response get_builder_feed(const Call &call) {
  return call.service.store.read([&](Db &db) {
    if (!find_builder(db, *call.text("name")))
      throw HttpError(404, fmt::format("no builder is named '{}'", *call.text("name")));
    return feed_response(incident_feed(db, call, "builders", {.builder = call.text("name")}));
  });
}

} // namespace culprit
