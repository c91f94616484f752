// commits.h - The index of the watched branch's first-parent history.
#pragma once
#include "storage/records/commit.h"
#include "storage/sqlite.h"

namespace culprit {

void insert_commit(Db &db, const Commit &commit);
void delete_commits_from(Db &db, Position position);
/// Replaces what the title claims with what GitHub knows.
void set_commit_pr(Db &db, std::string_view sha, std::optional<int> pr);
void insert_area_touch(Db &db, Position position, const AreaTouch &touch);
void delete_area_touches(Db &db);

std::optional<Commit> newest_commit(Db &db);
std::optional<Commit> commit_at(Db &db, Position position);
/// By hash, or by an unambiguous start of one that has at least 7 digits.
std::optional<Commit> find_commit(Db &db, std::string_view hash);
std::optional<Commit> find_commit_of_pr(Db &db, int pr);
/// The commits after `after`, up to and including `last`, oldest first.
std::vector<Commit> commits_between(Db &db, Position after, Position last);
/// The reverts and relands after `after`, oldest first.
std::vector<Commit> undoing_commits_after(Db &db, Position after);
/// Those after `commit`, but for the much later ones that hold neither its hash nor its PR.
std::vector<Commit> undoings_that_may_name(Db &db, const Commit &commit);

/// What the commits after `after`, up to and including `last`, did to areas, newest first.
std::vector<AreaCommit> area_commits_between(Db &db, Position after, Position last);
/// All that is indexed for one area, newest first.
std::vector<AreaCommit> commits_in_area(Db &db, std::string_view area);

} // namespace culprit
