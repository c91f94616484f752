#include "server/github/pull_index.h"

#include "server/github/pull_files.h"
#include "server/github/stored_time.h"
#include "server/triage/areas.h"
#include "storage/pulls.h"

namespace culprit::github {
namespace {

constexpr std::string_view repo_setting = "open pulls of";
constexpr std::string_view cursor_setting = "open pulls updated up to";
constexpr std::string_view swept_setting = "open pulls swept at";
constexpr std::string_view rules_setting = "open pulls' area rules";

} // namespace

void keep_index_of(Store &store, const std::string &repo) {
  store.write([&](Db &db) {
    if (load_setting(db, repo_setting).value_or("") == repo)
      return;
    delete_open_pulls(db);
    save_time(db, cursor_setting, std::nullopt);
    save_time(db, swept_setting, std::nullopt);
    save_setting(db, repo_setting, repo);
  });
}

PullIndex::PullIndex(Store &store, Session &session, const GitHubConfig &config,
                     const std::vector<Area> &areas)
    : store_(store), session_(session), config_(config), areas_(areas), poll_(config.retry_seconds),
      cursor_(load_time(store, cursor_setting)), sweep_(config.retry_seconds) {
  sweep_.set_due(
      static_cast<Instant>(load_time(store, swept_setting).value_or(0) + seconds_per_day));
}

bool PullIndex::step() {
  if (!rules_applied_)
    apply_area_rules();
  // The sweep waits for a cursor, so that the polls cover whatever changes while it runs.
  return poll_.attempt([&] { return poll_page(); }) ||
         (cursor_ && sweep_.attempt([&] { return sweep_page(); })) || read_next_pull();
}

/// The files are stored, so a change of the areas costs requests only for those that were not read.
void PullIndex::apply_area_rules() {
  const std::string rules = rules_fingerprint(areas_);
  std::map<int, std::vector<AreaTouch>> touches;
  std::vector<int> unread;
  const bool changed = store_.read([&](Db &db) {
    if (load_setting(db, rules_setting) == rules)
      return false;
    for (const int number : open_pull_numbers(db)) {
      const Changes changes = load_pull_files(db, number);
      touches[number] = find_possible_touches(areas_, changes);
      if (std::ranges::any_of(changes.files, [&](const FileChange &file) {
            return !file.read && is_area_source(areas_, file.path);
          }))
        unread.push_back(number);
    }
    return true;
  });
  if (changed)
    store_.write([&](Db &db) {
      for (const auto &[number, found] : touches)
        save_pull_touches(db, number, found);
      for (const int number : unread)
        mark_pull_unread(db, number);
      save_setting(db, rules_setting, rules);
    });
  rules_applied_ = true;
}

void PullIndex::take(const std::vector<PullRow> &rows) {
  store_.write([&](Db &db) {
    for (const PullRow &row : rows)
      row.open ? save_open_pull(db, row.pull) : delete_open_pull(db, row.pull.number);
  });
  for (const PullRow &row : rows)
    unseen_.erase(row.pull.number);
}

double PullIndex::poll_page() {
  constexpr Time overlap = 300; // GitHub's lists can lag behind its updates.
  const Listing<PullRow> page = list_updated_pulls(session_, poll_next_);
  take(page.rows);
  for (const PullRow &row : page.rows)
    poll_newest_ = std::max(poll_newest_, row.pull.updated_at);
  const bool more =
      cursor_ && !page.rows.empty() && page.rows.back().pull.updated_at >= *cursor_ - overlap;
  poll_next_ = more ? page.next : "";
  if (!poll_next_.empty())
    return 0;
  if (cursor_ != poll_newest_)
    store_.write([&](Db &db) { save_time(db, cursor_setting, poll_newest_); });
  cursor_ = poll_newest_;
  last_poll_ = std::time(nullptr);
  return config_.poll_seconds;
}

double PullIndex::sweep_page() {
  if (!sweep_listed_) {
    if (sweep_next_.empty()) {
      const std::vector<int> indexed = store_.read(open_pull_numbers);
      unseen_ = {indexed.begin(), indexed.end()};
    }
    const Listing<PullRow> page = list_open_pulls(session_, sweep_next_);
    take(page.rows);
    sweep_next_ = page.next;
    sweep_listed_ = sweep_next_.empty();
    return 0;
  }
  if (!unseen_.empty()) {
    check_unseen(*unseen_.begin());
    return 0;
  }
  store_.write([](Db &db) { save_time(db, swept_setting, std::time(nullptr)); });
  sweep_listed_ = false;
  return seconds_per_day;
}

void PullIndex::check_unseen(int number) {
  PullRow row{.pull = {.number = number}};
  try {
    row = get_pull(session_, number);
  } catch (const Error &error) {
    if (error.trouble != Trouble::Missing)
      throw;
  }
  take({row});
  unseen_.erase(number);
}

bool PullIndex::read_next_pull() {
  constexpr int strict_attempts = 3;
  const auto unread = store_.read([](Db &db) { return next_unread_pull(db, wall_clock()); });
  if (!unread || wall_clock() < files_due_)
    return false;
  try {
    const Changes changes =
        read_pull_files(session_, unread->number, areas_, unread->attempts >= strict_attempts);
    const std::vector<AreaTouch> touches = find_possible_touches(areas_, changes);
    store_.write([&](Db &db) {
      save_pull_files(db, unread->number, changes);
      save_pull_touches(db, unread->number, touches);
    });
  } catch (const Error &error) {
    if (error.is_general())
      throw;
    files_due_ = wall_clock() + config_.retry_seconds;
    const Instant until = wall_clock() + retry_delay(unread->attempts + 1, config_.retry_seconds);
    store_.write([&](Db &db) { postpone_pull(db, unread->number, until, error.what()); });
  }
  return true;
}

} // namespace culprit::github
