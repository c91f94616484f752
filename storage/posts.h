// posts.h - Queries on what is to be posted to GitHub, and on the blames of other bots.
#pragma once
#include "storage/records/post.h"
#include "storage/sqlite.h"

namespace culprit {

/// Adds the post if its id is 0.
void save_post(Db &db, const Post &post);
Post load_post(Db &db, Id id);
/// A commit has at most one of each kind.
std::optional<Post> find_post(Db &db, std::string_view commit, PostKind kind);
std::optional<Post> find_clearance(Db &db, int pr);

/// Those whose `next_try` has come, oldest first.
std::vector<Post> due_posts(Db &db, Instant now);
/// Those whose last attempt failed, and did so after `since`, newest first.
std::vector<Post> failed_posts(Db &db, Instant since, int limit);
/// The retractions and clearances, newest first.
std::vector<Post> list_replies(Db &db, Id below_id, int limit);
/// How many comments and clearances were created after `since`, or may have been.
int count_sent_posts(Db &db, Instant since);
/// How many are to be created or edited.
std::int64_t count_unsent_posts(Db &db);

/// Makes the comments and clearances that are not on GitHub `recorded`, which is for good.
void withhold_unposted(Db &db);
/// Makes the failed posts due at once, unless a request may still be on its way.
void retry_failed_posts(Db &db);

/// Whether a finding of the incident with this key is to be judged again.
bool awaits_judging(Db &db, std::string_view key);
/// The incident's findings that a red build of `builders` showed, and when the last one finished.
std::vector<std::pair<Id, Time>> findings_shown_by(Db &db, Id incident,
                                                   const std::vector<std::string> &builders);

/// A known accusation keeps its `defence`.
void insert_accusation(Db &db, const Accusation &accusation);
void save_defence(Db &db, const Accusation &accusation);
std::vector<int> pulls_accused_since(Db &db, Time since);
/// Oldest first.
std::vector<Accusation> accusations_of(Db &db, int pr);

} // namespace culprit
