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

void save_member(Db &db, const CrowdMember &member) {
  db.run("INSERT OR REPLACE INTO crowd_members VALUES (?, ?, ?)", member.track, member.crowd,
         member.test);
}

std::string crowd_of(Db &db, std::string_view track) {
  return db.query("SELECT crowd FROM crowd_members WHERE track = ?", track)
      .value<std::string>()
      .value_or("");
}

} // namespace culprit
