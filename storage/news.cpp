#include "storage/news.h"

namespace culprit {

NewsCursor newest_news(Db &db) {
  return {db.query("SELECT max(id) FROM builds").value<Id>().value_or(0),
          db.query("SELECT max(id) FROM incident_events").value<Id>().value_or(0)};
}

std::vector<BuildNews> builds_after(Db &db, Id build, int limit) {
  return db
      .query("SELECT id, builder, number, result FROM builds WHERE id > ? ORDER BY id LIMIT ?",
             build, limit)
      .all([](Rows &row) {
        BuildNews news;
        row.into(news.id, news.builder, news.number, news.result);
        return news;
      });
}

std::vector<IncidentNews> events_after(Db &db, Id event, int limit) {
  return db
      .query("SELECT id, incident, time, kind, text FROM incident_events WHERE id > ?"
             " ORDER BY id LIMIT ?",
             event, limit)
      .all([](Rows &row) {
        IncidentNews news;
        row.into(news.id, news.incident, news.event.time, news.event.kind, news.event.text);
        return news;
      });
}

} // namespace culprit
