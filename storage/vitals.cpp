#include "storage/vitals.h"

namespace culprit {
namespace {

std::map<std::string, std::int64_t> counts(Rows rows) {
  std::map<std::string, std::int64_t> all;
  while (rows.next())
    rows.into(all[rows.take<std::string>()]);
  return all;
}

} // namespace

Vitals load_vitals(Db &db) {
  Vitals v;
  Rows row = db.query(
      "SELECT (SELECT total(builds) FROM builders), (SELECT total(failed_builds) FROM builders),"
      " (SELECT count(*) FROM build_queue WHERE error IS NOT NULL)"
      "  + (SELECT count(*) FROM track_queue WHERE error IS NOT NULL),"
      " (SELECT count(*) FROM log_requests WHERE next_try >= 0),"
      " (SELECT count(*) FROM bisections WHERE state = 'running'),"
      " t.bytes, t.expired, page_count * page_size, freelist_count * page_size,"
      " (SELECT finished_at FROM build_queue q CROSS JOIN builds b ON b.id = q.build"
      "  WHERE q.error IS NULL AND b.placement = 'queued' ORDER BY q.build LIMIT 1)"
      " FROM log_totals t, pragma_page_count, pragma_page_size, pragma_freelist_count");
  row.next();
  row.into(v.builds, v.failed_builds, v.set_aside, v.log_requests, v.running_bisections,
           v.log_bytes, v.expired_logs, v.database_bytes, v.free_bytes, v.oldest_unread);
  v.open_incidents = counts(db.query("SELECT cause, count(*) FROM incidents WHERE state = 'open'"
                                     " AND merged_into IS NULL GROUP BY 1"));
  v.comments = counts(db.query("SELECT state, count(*) FROM comments GROUP BY 1"));
  return v;
}

std::optional<Id> newest_waiting_build(Db &db) {
  return db
      .query("SELECT max(id) FROM builds INDEXED BY builds_waiting WHERE placement = 'waiting'")
      .value<Id>();
}

} // namespace culprit
