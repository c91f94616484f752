// pulls.h - The index of open pull requests. A pull request leaves it when it closes.
#pragma once
#include "storage/records/changes.h"
#include "storage/records/post.h"
#include "storage/records/pull.h"
#include "storage/sqlite.h"

namespace culprit {

/// A new head or base makes its files unread. The old ones are shown until they are read again.
void save_open_pull(Db &db, const OpenPull &pull);
void delete_open_pull(Db &db, int number);
void delete_open_pulls(Db &db);
std::optional<OpenPull> find_open_pull(Db &db, int number);
std::vector<int> open_pull_numbers(Db &db);

struct UnreadPull {
  int number = 0;
  int attempts = 0; ///< Failures in a row.
};
/// The one that was updated last, of those whose time has come.
std::optional<UnreadPull> next_unread_pull(Db &db, Instant now);
void postpone_pull(Db &db, int number, Instant until, std::string_view error);
void mark_pull_unread(Db &db, int number);
/// Saves each file's path and status, and its functions if it is `read`.
void save_pull_files(Db &db, int number, const Changes &changes);
void save_pull_touches(Db &db, int number, const std::vector<AreaTouch> &touches);

/// `known` is false while they are not those of its newest commit.
Changes load_pull_files(Db &db, int number);
std::vector<AreaTouch> load_pull_touches(Db &db, int number);
/// The one that was updated last comes first, and the touches of each stand together.
std::vector<AreaPull> open_pulls_in_area(Db &db, std::string_view area);

struct PullCounts {
  std::int64_t open = 0, unread = 0;
  std::string error; ///< Why one of the unread ones is.
};
PullCounts count_open_pulls(Db &db);

} // namespace culprit
