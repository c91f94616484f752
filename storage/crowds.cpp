#include "storage/crowds.h"

#include "storage/compression.h"
#include "storage/records/records_json.h"
#include "storage/records/text.h"

namespace culprit {
namespace {

constexpr std::int64_t page_size = 200;

} // namespace

Followers pack_followers(const std::vector<const Failure *> &failures) {
  Followers followers;
  std::string page;
  for (const Failure *failure : failures) {
    page.append(page.empty() ? "" : "\n").append(encode(*failure));
    if (++followers.count % page_size == 0 || failure == failures.back()) {
      followers.pages.push_back(compress(page));
      page.clear();
    }
  }
  return followers;
}

void save_followers(Db &db, Id leader, const Followers &followers) {
  for (std::int64_t index = 0; const LogFrame &page : followers.pages)
    db.run("INSERT INTO follower_pages VALUES (?, ?, ?, ?)", leader, index++ * page_size, page.size,
           Blob{page.data});
}

void read_followers(Db &db, Id leader, std::int64_t skip,
                    const std::function<bool(std::string_view)> &take) {
  Rows rows = db.query("SELECT first, size, data FROM follower_pages"
                       " WHERE failure = ? AND first > ? ORDER BY first",
                       leader, skip - page_size);
  LogFrame page;
  std::string text;
  while (rows.next()) {
    std::int64_t index = 0;
    rows.into(index, page.size, page.data);
    decompress(page, text);
    for (const std::string_view json : split(text, "\n"))
      if (index++ >= skip && !take(json))
        return;
  }
}

void found_crowd(Db &db, const Crowd &crowd) {
  db.run("UPDATE crowd_members SET current = 0 WHERE crowd = ?", crowd.track);
  for (const auto &[track, test] : crowd.members)
    db.run("INSERT OR REPLACE INTO crowd_members VALUES (?, ?, ?, 1)", track, crowd.track, test);
}

std::vector<std::string> crowds_of(Db &db, std::string_view track) {
  return db.query("SELECT crowd FROM crowd_members WHERE track = ? AND current", track)
      .column<std::string>();
}

bool was_in_previous_build(Db &db, std::string_view crowd, const Build &build) {
  return db
      .query("SELECT EXISTS (SELECT 1 FROM failures INDEXED BY failures_by_build"
             "  WHERE build = b.id AND track = ?1) AS shown"
             " FROM builds b WHERE builder = ?2 AND finished_at <= ?3 AND id <> ?4"
             " AND placement IN ('placed', 'waiting')"
             " AND (shown OR result IN ('success', 'warnings') OR EXISTS (SELECT 1 FROM steps"
             "  WHERE build = b.id AND finished_lit_runs > 0 AND NOT other_trouble))"
             " ORDER BY finished_at DESC LIMIT 1",
             crowd, build.builder, build.finished_at, build.id)
      .value<bool>()
      .value_or(false);
}

bool was_in_other_build(Db &db, std::string_view crowd, const Build &build) {
  return db
      .query("SELECT 1 FROM failures WHERE track = ? AND builder = ? AND build <> ?", crowd,
             build.builder, build.id)
      .next();
}

} // namespace culprit
